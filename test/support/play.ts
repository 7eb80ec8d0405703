import {
  Episode,
  type EpisodeEvent,
  type EpisodeOptions,
  type Observation,
  type Replay,
  type Scenario,
} from "../../sim/index.js";

export type Decide = (observation: Observation) => string;
export type Scripts = Readonly<Record<string, readonly string[]>>;

/** Plays to the end, and returns every observation that was decided on. */
export function playOn(episode: Episode, decide: Decide): Observation[] {
  const seen: Observation[] = [];
  while (episode.status === "running") {
    const observations = episode.due.map((name) => episode.observe(name));
    seen.push(...observations);
    episode.step(Object.fromEntries(observations.map((observation) => [observation.self.name, decide(observation)])));
  }
  return seen;
}

/** Each agent carries out its commands in turn, uninterrupted, and is then done. */
export function following(scripts: Scripts): Decide {
  const left = new Map(Object.entries(scripts).map(([name, commands]) => [name, [...commands]]));
  return ({ self, doing }) => (doing === null ? (left.get(self.name)?.shift() ?? "Done[]") : "Continue[]");
}

export interface Played {
  replay: Replay;
  observations: Observation[];
}

export function play(scenario: Scenario, player: Scripts | Decide, options?: EpisodeOptions): Played {
  const episode = new Episode(scenario, options);
  const observations = playOn(episode, typeof player === "function" ? player : following(player));
  return { replay: episode.replay(), observations };
}

export function eventsOf<Type extends EpisodeEvent["type"]>({ events }: Replay, type: Type) {
  return events.filter((event): event is Extract<EpisodeEvent, { type: Type }> => event.type === type);
}

/** How an agent's commands turned out, without the closing `Done[]`. */
export function resultsOf(replay: Replay, name = "Ann") {
  return eventsOf(replay, "result").filter(({ agent, command }) => agent === name && command !== "Done[]");
}

export const codesOf = (replay: Replay, name = "Ann"): string[] => resultsOf(replay, name).map(({ code }) => code);
