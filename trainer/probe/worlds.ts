// Builds alternative worlds for grading a probe: copies of the episode with unseen objects moved, which no agent could
// tell from the real one. Grading in the real world alone would reward luck.
import type { MatchSnapshot } from "../../agents/match.js";
import { type Member, member } from "../../agents/team.js";
import { resimulate, restart, type Setting, type Step } from "../../server/replays/resimulate.js";
import type { Observation } from "../../sim/observation.js";
import type { Random } from "../../sim/random.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { defineScenario } from "../../sim/validation/define.js";
import { Scatterer } from "./scatter.js";

/** How many times an object is moved again after its new place came into view, before it is returned to its real place. */
const REDRAWS = 4;

export function playersFor({ agents }: Scenario): Member[] {
  return agents.map(() => member("scripted"));
}

interface WorldAttempt {
  /** Undefined if the agents' observations differed from those of the real episode. */
  readonly snapshot: MatchSnapshot | undefined;
  readonly views: readonly Observation[];
}

async function visit(setting: Setting, steps: readonly Step[], tick: number): Promise<WorldAttempt> {
  const match = restart(setting, playersFor(setting.scenario), { record: false });
  const isSameCourse = await resimulate(match, steps, { asksPolicies: true, lastTick: tick, leaveRunning: true });
  const due = steps.flatMap((step) => (step.tick === tick ? step.agent : []));
  const isDue = match.episode.tick === tick && match.episode.due.join() === due.join();
  const snapshot = isSameCourse && isDue ? match.snapshot() : undefined;
  const views = setting.scenario.agents.map(({ name }) => match.episode.observe(name));
  match.episode.cutOff();
  return { snapshot, views };
}

const seenIn = ({ views }: WorldAttempt): Set<string> =>
  new Set(views.flatMap(({ objects }) => objects.map(({ name }) => name)));

/**
 * Snapshots at `tick` of worlds in which every agent has exactly the observation that it really had. Some tries fail, so
 * there may be fewer than were asked for.
 */
export async function worldsAt(
  setting: Setting,
  steps: readonly Step[],
  { tick, count, random }: { tick: number; count: number; random: Random },
): Promise<MatchSnapshot[]> {
  const { scenario } = setting;
  const real = await visit(setting, steps, tick);
  const seen = seenIn(real);
  if (!real.snapshot) return [];
  if (scenario.objects.every(({ name }) => seen.has(name))) return [real.snapshot];
  const rooms = scenario.house.rooms.filter((_, room) => real.views.every((view) => view.rooms[room]!.seen < 1));
  const scatterer = new Scatterer(scenario);
  const draw = async (): Promise<MatchSnapshot | undefined> => {
    const objects = [...scenario.objects];
    let toMove = objects.filter(({ name }) => !seen.has(name)).map(({ name }) => name);
    for (let redraw = 0; toMove.length > 0 && redraw <= 2 * REDRAWS; redraw++) {
      scenario.objects.forEach((object, index) => {
        if (!toMove.includes(object.name)) return;
        // A shut cupboard hides things even in a room that has been searched.
        const open = object.within ? scenario.house.rooms : rooms;
        objects[index] = redraw < REDRAWS ? scatterer.moved(object, objects.toSpliced(index, 1), open, random) : object;
      });
      const other = await visit({ ...setting, scenario: defineScenario({ ...scenario, objects }) }, steps, tick);
      if (other.snapshot && JSON.stringify(other.views) === JSON.stringify(real.views)) return other.snapshot;
      toMove = [...seenIn(other)].filter((name) => !seen.has(name));
    }
    return undefined;
  };
  const worlds: MatchSnapshot[] = [];
  for (let tries = 0; worlds.length < count && tries < 2 * count; tries++) {
    const world = await draw();
    if (world) worlds.push(world);
  }
  return worlds.length === count ? worlds : [];
}
