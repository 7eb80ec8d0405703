// Episodes whose course is known, because their commands are written out.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseHarness } from "../../agents/harness/shipped.js";
import { Match, member } from "../../agents/index.js";
import type { Model } from "../../agents/llm/model.js";
import { modelMember } from "../../agents/llm/policy.js";
import { MANIFEST_FILE, type Manifest, ROWS_FILE } from "../../server/formats/run-folder.js";
import {
  type DecisionNotes,
  defineScenario,
  Episode,
  type Replay,
  type Scenario,
  type ScenarioInput,
} from "../../sim/index.js";
import { row } from "../server/rows.js";

const SKILLS = ["Navigate", "WalkTo", "Explore", "Grasp", "PutIn", "PutDown", "Deliver", "Talk", "Wait", "Done"];

const fruit = (name: string, x: number, z: number) =>
  ({ name, class: name, position: [x, 0, z], size: [0.08, 0.08, 0.08] }) as const;

/** Three rooms in a row, and a study round a corner. The second agent starts in the kitchen, facing three fruits. */
export function cottage([first, second] = ["Ann", "Ben"], changes: Partial<ScenarioInput> = {}): Scenario {
  return defineScenario({
    id: "cottage",
    instruction: "Carry the fruit to the bed.",
    house: {
      name: "cottage",
      rooms: [
        { name: "bedroom", type: "bedroom", areas: [[0, 0, 4, 4]] },
        { name: "hall", type: "hallway", areas: [[4.2, 0, 8, 4]] },
        { name: "kitchen", type: "kitchen", areas: [[8.2, 0, 13, 4]] },
        { name: "study", type: "den", areas: [[4.2, 4.2, 8, 7]] },
      ],
      doorways: [
        { rooms: ["bedroom", "hall"], area: [4, 1.4, 4.2, 2.6] },
        { rooms: ["hall", "kitchen"], area: [8, 1.4, 8.2, 2.6] },
        { rooms: ["hall", "study"], area: [4.3, 4, 5.3, 4.2] },
      ],
      furniture: [
        { name: "bed", class: "bed", room: "bedroom", position: [1, 0, 1.2], size: [1.4, 0.5, 2] },
        { name: "organ", class: "harmonium", room: "hall", position: [6, 0, 0.3], size: [1.2, 1, 0.5] },
      ],
    },
    objects: [fruit("apple", 12, 1), fruit("orange", 12, 2), fruit("quince", 12, 3), fruit("banana", 7.7, 4.5)],
    agents: [
      { name: first!, position: [3, 3], heading: -90, skills: SKILLS },
      { name: second!, body: "robot", position: [9.5, 2], heading: 90, skills: SKILLS },
    ],
    goal: {
      propositions: ["apple", "orange", "quince", "banana"].map((name) => ({
        predicate: "is_delivered",
        objects: [name],
      })),
      dropOff: { furniture: "bed" },
    },
    limits: { ticks: 300 },
    ...changes,
  });
}

export type Step = string | readonly [command: string, notes: DecisionNotes];

/** Each agent does its steps in order and to their end, then waits. `heard` is noted when it is woken by a message. */
export function play(
  scenario: Scenario,
  scripts: readonly (readonly Step[])[],
  heard?: DecisionNotes["heard"],
): Replay {
  const episode = new Episode(scenario);
  const done = scripts.map(() => 0);
  while (episode.status === "running") {
    const commands: Record<string, string> = {};
    const notes: Record<string, DecisionNotes> = {};
    for (const name of episode.due) {
      const seat = scenario.agents.findIndex((agent) => agent.name === name);
      const { doing, messages } = episode.observe(name);
      const step = doing ? "Continue[]" : (scripts[seat]![done[seat]!++] ?? "Wait[]");
      commands[name] = typeof step === "string" ? step : step[0];
      notes[name] = { ...(typeof step !== "string" && step[1]), ...(messages.length > 0 && heard && { heard }) };
    }
    episode.step(commands, { notes });
  }
  return episode.replay(scripts.map(() => ({ policy: "by-hand" })));
}

export const NEWS = "I found apple in kitchen at (12, 1).";

/** Fails in four ways: the apple is still carried, the orange put down, the quince passed over and the banana unseen. */
export function muddle(scenario = cottage(), news = NEWS): Replay {
  const notes = {
    options: ["Wait[]", "Grasp[apple]"],
    probabilities: [0.25, 0.75],
    prompt: `Prompt: ${news}`,
    reasoning: "The apple is nearest.",
  };
  return play(
    scenario,
    [
      ["Grasp[ghost]", "Grasp[ghost]", "Grasp[ghost]"],
      [`Talk[${news}]`, ["Grasp[apple]", notes], "Grasp[orange]", "PutDown[orange]"],
    ],
    [{ from: scenario.agents[1]!.name, kind: "found", subject: "apple", room: "kitchen", position: [12, 1] }],
  );
}

/** Both agents walk to and fro, and talk, for as long as is asked. */
export function pacing(ticks: number): Replay {
  const laps = (rooms: string[]): Step[] =>
    Array.from({ length: ticks / 100 }, (_, lap) => [
      `Navigate[${rooms[lap % 2]}]`,
      `Talk[That was lap ${lap}.]`,
    ]).flat();
  return play(cottage(undefined, { limits: { ticks } }), [laps(["study", "bedroom"]), laps(["hall", "kitchen"])]);
}

export const LAWS = ["Take the <b>nearest</b> fruit.", "Never wait while there is work."];
export const RAMBLING = "</pre><img src=x onerror=console.error(1)> Who can say?";

/**
 * Ben is a language model with three thinkers, of whom the last rambles, and one deliberation, which rambles and is
 * asked again. He takes the apple, and after three decisions his harness gives up.
 */
export function deliberated(): Promise<Replay> {
  const replies = [
    "Thought: The apple is close.\nAction: Grasp[apple]",
    "<think>Oranges keep better.</think>Action: Grasp[orange]",
    RAMBLING,
    RAMBLING,
    "Thought: Two chose a fruit, and Law 1 favours the apple.\nAction: Grasp[apple]",
  ];
  let calls = 0;
  const model: Model = async () => ({ text: replies[calls++ % replies.length]!, tokens: { prompt: 1000, reply: 20 } });
  const harness = parseHarness({
    name: "careful",
    laws: [LAWS[0], { text: LAWS[1], avoid: { skill: "Wait" } }],
    deliberation: { thinkers: 3, deliberations: 1 },
    limits: { decisions: 3 },
  });
  return Match.start(cottage(), [member("idle"), modelMember("llm:stub", model, harness)]).play();
}

/** A run whose rows have no replays behind them. Every seventh episode is a failure. */
export function writeRowsOnly(folder: string, count: number): void {
  const manifest: Manifest = {
    format: "cohabit-run",
    version: 1,
    cohabit: "0.1.0",
    engine: 1,
    scenario: { family: "transport-v1", split: "val" },
    team: [{ policy: "scripted", harness: { name: "base" } }],
    track: "guided",
    seed: 0,
    episodes: count,
    repeats: 1,
  };
  const rows = Array.from({ length: count }, (_, index) => {
    const success = index % 7 !== 6;
    const outcome = success ? { reason: "success", progress: 1 } : { progress: (index % 10) / 10 };
    return row(index, { success, ...outcome, ticks: index, tags: { task: index % 2 ? "food" : "stuff" } });
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, MANIFEST_FILE), JSON.stringify(manifest));
  writeFileSync(join(folder, ROWS_FILE), rows.map((each) => `${JSON.stringify(each)}\n`).join(""));
}
