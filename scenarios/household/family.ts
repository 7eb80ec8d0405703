import { Random } from "../../sim/random.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { type Family, pooledFamily, SPLITS } from "../family.js";
import { GoalDraft } from "./draft.js";
import { Home } from "./home.js";
import { instructionFor } from "./instruction.js";
import { PLANS, type TaskType } from "./plans.js";
import { setScene } from "./setting.js";
import { generatedScenario } from "./task.js";

interface HouseholdSettings {
  name: string;
  description: string;
  /** The types of task to draw from, with equal probability for each entry. */
  types: readonly TaskType[];
}

/** The family whose houses all household families share. */
const POOL = "household-v1";
const homes = new Map<string, Home>();

function drawTask(id: string, home: Home, types: readonly TaskType[]): Scenario {
  const stream = (purpose: string): Random => Random.of("household", id, purpose);
  const { house } = home;
  const draft = new GoalDraft(home, stream("goal"));
  const type = draft.random.pick(types);
  PLANS[type](draft);
  const { goal } = draft;
  const scene = setScene(draft, stream("scene"));
  const split = SPLITS.find((name) => id.includes(`-${name}-`))!;
  const instruction = instructionFor({ house, objects: scene.objects, goal }, stream("words"), split);
  return generatedScenario({ id, tags: { task: type, house: house.name }, house, ...scene, goal, instruction });
}

function householdFamily({ name, description, types }: HouseholdSettings): Family {
  return pooledFamily({
    name,
    description,
    home(ownName) {
      const shared = ownName.replace(name, POOL);
      if (!homes.has(shared)) homes.set(shared, new Home(shared));
      return homes.get(shared)!;
    },
    task: (id, home) => drawTask(id, home, types),
  });
}

const SINGLE_TYPES = ["rearrange", "spatial", "temporal", "heterogeneous"] as const;

const SETTINGS: readonly HouseholdSettings[] = [
  {
    name: POOL,
    description: "A robot and a human follow one instruction: all four types of task, alone and combined.",
    types: [...SINGLE_TYPES, ...(Object.keys(PLANS) as TaskType[])],
  },
  { name: "household-rearrange-v1", description: "Take things to furniture or rooms.", types: ["rearrange"] },
  {
    name: "household-spatial-v1",
    description: "Put things next to each other, or on the same or different furniture.",
    types: ["spatial"],
  },
  { name: "household-temporal-v1", description: "Move things in a given order.", types: ["temporal"] },
  {
    name: "household-heterogeneous-v1",
    description: "Clean, fill and switch things, which only the human can do, and put them in place.",
    types: ["heterogeneous"],
  },
];

export const HOUSEHOLD_FAMILIES: readonly Family[] = SETTINGS.map(householdFamily);
