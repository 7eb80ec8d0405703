// The rows of `cohabit controls`: the same tasks, each time with one thing taken away, or played by a reference agent.
import { plannedKeys } from "../../server/formats/run-folder.js";
import { type GroupRequest, planGroup, planTasks, type RunGroup } from "../../server/runs/group.js";
import type { RunPlan } from "../../server/runs/plan.js";
import { scenarioOf } from "../../server/tasks/find.js";
import type { Seat } from "../../server/team/seat.js";
import { seatsOf } from "../../server/team/seats.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { SceneAgent } from "../../sim/scenario/schema.js";
import { hasSecrets } from "../../sim/scenario/secrets.js";

const REFERENCES = ["oracle", "random", "greedy"] as const;
export type Reference = (typeof REFERENCES)[number];

export interface ControlRow {
  readonly kind: "team" | "idle" | "talk_off" | "talk_swapped" | "secrets_shared" | Reference;
  /** The name of the row's folder. */
  readonly name: string;
  readonly title: string;
  /** For a row that shows whether something is needed: that thing, such as "the robot" or "talk". */
  readonly subject?: string;
}

export interface ControlsPlan extends RunGroup {
  /** One for each plan. The first is the team's own. */
  readonly rows: readonly ControlRow[];
  /** Why rows were left out or changed. */
  readonly notes: readonly string[];
}

type PlannedRow = ControlRow & { readonly changes: Partial<GroupRequest> };

/** What to call a seat: by its body if no other seat has that, else by its name, else by its number. */
function seatName(casts: readonly (readonly SceneAgent[])[], seat: number): string {
  const { name, body } = casts[0]![seat]!;
  const hasOwnBody = (cast: readonly SceneAgent[]): boolean =>
    cast.every((agent, other) => (agent.body === body) === (other === seat));
  if (casts.every(hasOwnBody)) return `the ${body}`;
  return casts.every((cast) => cast[seat]!.name === name) ? name : `seat ${seat + 1}`;
}

/** Makes each task once, to learn who is in its seats and whether any has secrets. */
async function surveyOf({ tasks, team, manifest }: RunPlan): Promise<{ seats: string[]; withSecrets: boolean }> {
  await init();
  const casts = new Map<string, readonly SceneAgent[]>();
  let withSecrets = false;
  for (const [index] of plannedKeys({ ...manifest, repeats: 1 })) {
    const scenario = scenarioOf(tasks.task(index));
    const cast = scenario.agents.slice(0, team.length);
    if (cast.length < team.length) {
      throw new InputError(`${scenario.id} has places for ${cast.length} agents, and the team has ${team.length}.`);
    }
    casts.set(JSON.stringify(cast.map(({ name, body }) => [name, body])), cast);
    withSecrets ||= hasSecrets(scenario);
  }
  return { seats: team.map((_, seat) => seatName([...casts.values()], seat)), withSecrets };
}

const builtIn = (name: string, count: number): Seat[] => seatsOf({ team: Array<string>(count).fill(name) });

function idleRows(team: readonly Seat[], names: readonly string[]): PlannedRow[] {
  return names.map((subject, seat) => ({
    kind: "idle",
    name: `idle-${seat + 1}`,
    title: `${subject} idle`,
    subject,
    changes: { seats: team.with(seat, builtIn("idle", 1)[0]!) },
  }));
}

const TALK_ROWS: readonly PlannedRow[] = [
  { kind: "talk_off", name: "talk-off", title: "talk off", subject: "talk", changes: { talk: "off" } },
  { kind: "talk_swapped", name: "talk-swapped", title: "talk swapped", changes: { talk: "swapped" } },
];

const SECRETS_ROW: PlannedRow = {
  kind: "secrets_shared",
  name: "talk-off-secrets-shared",
  title: "talk off, secrets shared",
  changes: { talk: "off", shareSecrets: true },
};

/** Built-in agents need the guided track, and `oracle` cannot play with `--sight partial`. */
function referenceRow(kind: Reference, size: number, { sight }: GroupRequest): PlannedRow {
  const own = kind === "oracle" && sight === "partial" ? undefined : sight;
  return { kind, name: kind, title: kind, changes: { seats: builtIn(kind, size), track: "guided", sight: own } };
}

export async function planControls(request: GroupRequest): Promise<ControlsPlan> {
  if (request.talk !== undefined)
    throw new InputError("The controls turn talk off and swap it themselves. Leave out --talk.");
  const base = await planTasks(request);
  const { team, manifest } = base;
  const { seats, withSecrets } = await surveyOf(base);
  const { control, shareSecrets } = manifest.conditions ?? {};
  const isCentralised = control === "centralised";
  const isAlone = team.length === 1;
  const keepsSecrets = withSecrets && !shareSecrets && !isCentralised;
  const planned: PlannedRow[] = [
    { kind: "team", name: "team", title: "the team", changes: {} },
    ...(isAlone || isCentralised ? [] : idleRows(team, seats)),
    ...(isAlone ? [] : TALK_ROWS),
    ...(keepsSecrets && !isAlone ? [SECRETS_ROW] : []),
    ...REFERENCES.map((kind) => referenceRow(kind, team.length, request)),
  ];
  const notes = [
    isAlone && "The team has one agent, so there are no rows for idle seats or for talk.",
    !isAlone && isCentralised && "Under centralised control one agent holds every seat, so no seat can be left idle.",
    !isAlone && !keepsSecrets && "No agent has a secret from another, so there is no row with shared secrets.",
    manifest.track === "open" && "oracle, random and greedy played on the guided track, which they need.",
  ].filter((note) => note !== false);
  const members = planned.map(({ name, changes }) => ({ name, seats: team, ...changes }));
  const group = await planGroup("controls", request, base, members);
  return { ...group, rows: planned.map(({ changes, ...row }) => row), notes };
}
