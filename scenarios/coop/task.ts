// Assembles a coop task: the scene and the open jobs first, and then, from a random stream of their own, the secrets.
import { Random } from "../../sim/random.js";
import {
  SCENARIO_FORMAT,
  SCENARIO_VERSION,
  type Scenario,
  type SceneAgent,
  type Secret,
  taskSchema,
} from "../../sim/scenario/schema.js";
import { deepFreeze } from "../../sim/validation/define.js";
import { SPLITS } from "../family.js";
import type { Home } from "../household/home.js";
import { REACH } from "../household/task.js";
import { deadlineFor } from "./deadline.js";
import { type Job, JobDraw, placesGivenBy, propositionsOf } from "./jobs.js";
import type { Plan, Planner, Role } from "./plans.js";
import { Scene } from "./scene.js";
import { Wording } from "./wording.js";

const SEATS = [
  { name: "robot", body: "robot" },
  { name: "human", body: "human" },
  { name: "guest", body: "human" },
  { name: "neighbour", body: "human" },
] as const;

/** The share of a load's mass that each agent can lift. */
const STRENGTH_SHARE = 0.6;
const MAX_ATTEMPTS = 200;

const RULES = taskSchema.pick({ limits: true, costs: true, senses: true, talk: true }).parse({
  limits: { ticks: 9000, decisions: 80 },
  costs: { wait: 300 },
  senses: { reach: REACH, knowsFurniture: true },
});

/** In coop-hard: what each agent may send in all. */
const TALK_BUDGET = { messages: 4, characters: 300 };

export interface TaskKind {
  /** One is drawn for each task, and its name becomes the tag `task`. */
  readonly planners: Readonly<Record<string, Planner>>;
  readonly isHard?: boolean;
}

function skillsFor({ movesThings }: Role, { roles, load, heldDoor }: Plan): string[] {
  return [
    ...["Navigate", "WalkTo", "Explore"],
    ...(movesThings ? ["Pick", "Place", "Rearrange"] : []),
    ...["Open", "Close"],
    ...(movesThings && roles.some(({ territory }) => territory) ? ["Give"] : []),
    ...(load ? ["Carry"] : []),
    ...(heldDoor ? ["Press"] : []),
    ...(load || heldDoor ? ["Release"] : []),
    ...["Talk", "Wait", "Done"],
  ];
}

function agentsOf(scene: Scene, plan: Plan): SceneAgent[] {
  const order = scene.home.house.rooms.map(({ name }) => name);
  return plan.roles.map((role, seat) => ({
    ...SEATS[seat]!,
    ...scene.start(role.startsIn),
    hands: 1,
    skills: skillsFor(role, plan),
    sight: "own",
    ...(role.territory && { territory: order.filter((room) => role.territory!.includes(room)) }),
    ...(plan.load && { strength: Math.round(STRENGTH_SHARE * plan.load.mass) }),
    ...(role.hears && { hears: role.hears.map((other) => SEATS[other]!.name) }),
  }));
}

interface Setting {
  readonly scene: Scene;
  readonly plan: Plan;
  /** Makes a draw that has the open jobs, and goes on with this stream. */
  withOpenJobs(random: Random): JobDraw;
}

function drawSetting(id: string, home: Home, planner: Planner): Setting | undefined {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const scene = new Scene(home, Random.of("coop", id, "scene", attempt));
    const plan = planner(scene);
    const open = new JobDraw(scene, scene.random);
    if (!plan?.drawOpen(open)) continue;
    const withOpenJobs = (random: Random): JobDraw => open.continuedWith(random);
    // The scene is tried on a draw that is then thrown away, so that keeping it says nothing of the real secrets.
    if (plan.drawSecret?.(withOpenJobs(Random.of("coop", id, "trial", attempt))) ?? true)
      return { scene, plan, withOpenJobs };
  }
  return undefined;
}

function secretsOf(jobs: readonly Job[], names: readonly string[], wording: Wording): Secret[] {
  let next = 0;
  return jobs.flatMap((job, index) => {
    const propositions = propositionsOf(job).map(() => next++);
    const places = placesGivenBy(job);
    if (job.knownTo === undefined) return places.length > 0 ? { knownTo: [...names], places } : [];
    const isFirst = jobs.findIndex(({ knownTo }) => knownTo === job.knownTo) === index;
    return {
      knownTo: [names[job.knownTo]!],
      text: wording.secret(job, isFirst),
      propositions,
      ...(places.length > 0 && { places }),
    };
  });
}

/** The task with this id. Another `secretSeed` gives the same task with other secrets, which is how tests look for leaks. */
export function drawTask(id: string, home: Home, { planners, isHard }: TaskKind, secretSeed = 0): Scenario {
  const stream = (...purpose: (string | number)[]): Random => Random.of("coop", id, ...purpose);
  let type = "";
  let setting: Setting | undefined;
  for (type of stream("type").shuffled(Object.keys(planners))) {
    setting = drawSetting(id, home, planners[type]!);
    if (setting) break;
  }
  if (!setting) throw new RangeError(`${home.house.name} has no room for ${id}.`);
  const { scene, plan } = setting;
  const agents = agentsOf(scene, plan);
  const names = agents.map(({ name }) => name);
  const objects = scene.random.shuffled(scene.objects);

  // The trial draw worked out, so some draw will.
  let draw = setting.withOpenJobs(stream("secrets", secretSeed));
  for (let retry = 0; !(plan.drawSecret?.(draw) ?? true); retry++)
    draw = setting.withOpenJobs(stream("secrets", secretSeed, retry));
  const { jobs } = draw;
  const { heldDoor, key } = plan;
  const isLinkSecret = heldDoor?.knownTo !== undefined;
  const button = heldDoor && (isLinkSecret ? draw.random : scene.random).pick(scene.controls);
  const controls = scene.controls.map((control) =>
    control === button ? { ...control, target: heldDoor!.door.name } : control,
  );

  const split = SPLITS.find((name) => id.includes(`-${name}-`))!;
  const secretWording = new Wording(scene, stream("secret words", secretSeed), split);
  const secrets = secretsOf(jobs, names, secretWording);
  if (key) secrets.push({ knownTo: [...names], places: [key.thing.object.name] });
  if (isLinkSecret)
    secrets.push({
      knownTo: [names[heldDoor.knownTo!]!],
      text: secretWording.link(button!, heldDoor),
      controls: controls.map(({ name }) => name),
    });
  const knowers = names.filter((_, seat) => jobs.some(({ knownTo }) => knownTo === seat)).length;
  const openJobs = jobs.filter(({ knownTo }) => knownTo === undefined);
  const instruction = new Wording(scene, stream("words"), split).instruction(
    plan,
    openJobs,
    knowers,
    isLinkSecret ? undefined : button,
  );

  const propositions = jobs.flatMap(propositionsOf);
  return deepFreeze({
    format: SCENARIO_FORMAT,
    version: SCENARIO_VERSION,
    id,
    tags: { task: type, house: home.house.name },
    instruction,
    objects,
    states: {},
    agents,
    goal: {
      propositions,
      dependencies: [],
      constraints: [{ type: "terminal", propositions: [...propositions.keys()] }],
      endsOnSuccess: false,
    },
    ...(secrets.length > 0 && { secrets }),
    ...(heldDoor && { doors: scene.doors, controls }),
    ...RULES,
    ...(isHard && {
      limits: {
        ...RULES.limits,
        ticks: deadlineFor(scene, plan, setting.withOpenJobs(stream("deadline")), agents, RULES.costs),
      },
      talk: { ...RULES.talk, ...TALK_BUDGET },
    }),
    house: home.house,
  });
}
