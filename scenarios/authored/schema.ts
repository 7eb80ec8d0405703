// The short form of a scenario, which people write. The descriptions are what editors show.
import { z } from "zod";
import { COLOURS, houseSchema, MAX_AGENTS, taskSchema } from "../../sim/scenario/schema.js";
import { FURNITURE } from "../catalogue/furniture.js";
import { ITEMS } from "../catalogue/items.js";
import { LOADS } from "../catalogue/loads.js";
import { OBJECTS } from "../catalogue/objects.js";

export const TASK_FORMAT = "cohabit-task";
export const TASK_VERSION = 1;
export const MAX_OBJECTS = 1000;
export const MAX_FURNITURE = 300;
export const MAX_INSTRUCTION_LENGTH = 4000;

const GOAL_FORM = 'Give a list of goals, with - before each, as in "- { all: apple, on: counter }".';

const full = taskSchema.shape;
const fullObject = full.objects.element.shape;
const fullAgent = full.agents.element.shape;
const fullDoor = full.doors.unwrap().element.shape;
const fullFurniture = houseSchema.shape.furniture.unwrap().element.shape;

const name = full.id.meta({ id: "name" });
const names = z
  .union([name, z.array(name).min(1).max(200)], {
    error: "Give a name (in quotes, if it looks like a number), or a list such as [mug, cup].",
  })
  .transform((value) => (typeof value === "string" ? [value] : value));
const agentNames = z
  .union([name, z.array(name).max(MAX_AGENTS)], { error: "Give an agent's name, or a list such as [robot, human]." })
  .transform((value) => (typeof value === "string" ? [value] : value));
const colour = z
  .string()
  .meta({ enum: [...COLOURS, "gray"] })
  .transform((word) => word.toLowerCase().replace("gray", "grey"))
  .pipe(z.enum(COLOURS));
const colours = z
  .union([colour, z.array(colour).min(1).max(COLOURS.length)], { error: `Choose from: ${COLOURS.join(", ")}.` })
  .transform((value) => (typeof value === "string" ? [value] : value));
const text = (most: number) => z.string().normalize("NFC").trim().min(1).max(most);
const instruction = text(MAX_INSTRUCTION_LENGTH);
const seed = z.int().default(0);
const coordinate = z.number().min(-50).max(50);
const point = z.tuple([coordinate, coordinate], { error: "Write a point as [x, z], in metres." });
const angle = z.number().min(-360).max(360);
const count = z.int().min(1).max(MAX_OBJECTS);

const room = z.strictObject({
  name,
  type: name.optional().describe("Such as kitchen or bedroom. Its name, if left out."),
  area: z
    .tuple([coordinate, coordinate, coordinate, coordinate], { error: "Write an area as [minX, minZ, maxX, maxZ]." })
    .describe("[minX, minZ, maxX, maxZ] in metres, along the middle of its walls. Neighbours share an edge."),
  furnished: z.boolean().default(false).describe("Fills it with the usual furniture of its type."),
});

const roomPair = z.tuple([name, name], { error: "Name the two rooms, as in [kitchen, hall]." });
const doorway = z.union(
  [
    roomPair,
    z.strictObject({
      between: roomPair,
      width: z.number().min(0.8).max(30).optional().describe("In metres. 1 if left out."),
      at: point.optional().describe("Its middle is as near to this point as the wall allows."),
    }),
  ],
  { error: "Name the two rooms, as in [kitchen, hall]." },
);

/** Editors offer the examples as completions. */
const classOf = (id: string, catalogue: object) =>
  full.id.meta({
    id,
    description: "A class from the catalogue, or your own together with a size.",
    examples: Object.keys(catalogue).sort(),
  });

const thing = {
  name: name.optional().describe("CLASS_1, CLASS_2 and so on, if left out."),
  count: count.default(1),
  in: names.optional().describe("The room, by name or type. A list means any of them."),
  at: point.optional().describe("[x, z] of its centre. Chosen by the seed, if left out."),
  yaw: angle.optional().describe("In degrees. At 0 its front faces +z, and at 90 +x."),
  size: fullObject.size.optional().describe("[width, height, depth] in metres."),
  is: names.optional().describe("How it starts: clean, dirty, filled, empty, powered_on, powered_off, open, closed."),
};

const furniture = z.strictObject({
  class: classOf("furnitureClass", FURNITURE),
  ...thing,
  on: names.optional().describe("Furniture that it stands on."),
  solid: z.boolean().optional(),
  opens: fullFurniture.opens,
  faucet: fullFurniture.faucet,
});

/** `apple` is short for `{ class: apple }`. */
const orClass = <Entry extends typeof furniture | typeof object>(entry: Entry) =>
  z
    .union([entry.shape.class, entry], {
      error: "Give a class, or keys with values, as in { class: chair, count: 2 }.",
    })
    .transform((value) => (typeof value === "string" ? { class: value, count: 1 } : value) as z.output<Entry>);

const house = z.strictObject({
  seed: seed.describe("Chooses the plan of a generated house, and where furniture goes."),
  rooms: z
    .array(z.union([name, room], { error: "Give a type of room, such as kitchen, or a name and an area." }))
    .min(1)
    .max(50)
    .describe("Types of room for a generated house, or your own rooms, each with a name and an area."),
  doors: z.array(doorway).max(100).default([]).describe("The open doorways between your own rooms."),
  furniture: z.array(orClass(furniture)).max(MAX_FURNITURE).default([]),
});

const object = z.strictObject({
  class: classOf("objectClass", { ...LOADS, ...OBJECTS, ...ITEMS }),
  ...thing,
  on: names.optional().describe("Furniture, by name or class, or floor."),
  within: names.optional().describe("Furniture that opens."),
  shape: fullObject.shape.unwrap().optional(),
  mass: fullObject.mass.unwrap().optional(),
  capacity: fullObject.capacity.unwrap().optional(),
  needsWashing: fullObject.needsWashing,
  colour: colours.optional().describe("It is then named like red_mug. A list makes `count` objects of each colour."),
  color: colours.optional().describe("The same as `colour`."),
  knownTo: agentNames.optional().describe("The agents that know where it starts, or everyone."),
});

const closingDoor = z.strictObject({
  between: roomPair,
  name: name.optional().describe("door_1, door_2 and so on, if left out."),
  opensBy: fullDoor.opensBy
    .unwrap()
    .optional()
    .describe("By key if it has a `key`, and otherwise by hand, if left out."),
  key: name.optional().describe("The object that unlocks it."),
  isOpen: fullDoor.isOpen.describe("Whether a door that opens by hand starts open."),
});

/** `[kitchen, hall]` is short for `{ between: [kitchen, hall] }`. */
const door = z
  .union([roomPair, closingDoor], { error: "Name the two rooms, as in { between: [kitchen, hall], opensBy: hand }." })
  .transform((value) => (Array.isArray(value) ? closingDoor.parse({ between: value }) : value));

const control = z.strictObject({
  name: name.optional().describe("button_1, button_2 and so on, if left out."),
  in: thing.in,
  at: point.optional().describe("[x, z], in the room or on its wall. A clear part of a wall, if left out."),
  target: name.optional().describe("The door that it holds open, or the thing that it switches or opens."),
  knownTo: agentNames.optional().describe("The only agents that know its target."),
});

const agent = z.strictObject({
  name: name.optional(),
  body: fullAgent.body,
  in: thing.in,
  at: thing.at,
  yaw: thing.yaw,
  hands: fullAgent.hands.unwrap().optional(),
  skills: fullAgent.skills.optional().describe("In place of the usual ones."),
  extraSkills: z.array(name).max(32).default([]).describe("As well as the usual ones."),
  sight: fullAgent.sight,
  instruction: instruction.optional().describe("This agent's whole instruction, secrets included."),
  territory: names.optional().describe("The only rooms that it may enter, by name or type."),
  strength: fullAgent.strength.describe("The kilograms that it can lift."),
  hears: agentNames.optional().describe("The only agents whose messages reach it."),
});

const body = fullAgent.body.unwrap();
/** `robot` is short for `{ body: robot }`. */
const agentOrBody = z
  .union([z.string().meta({ enum: body.options }).pipe(body), agent], {
    error: "Give robot or human, or keys with values, as in { name: Ada, in: kitchen }.",
  })
  .transform((value) => (typeof value === "string" ? agent.parse({ body: value }) : value));

const goal = z.strictObject({
  name: name.optional().describe("For other goals to refer to."),
  all: names.optional().describe("Every one of these things, by name or class."),
  any: names.optional().describe("Any one of these things, or any `count` of them."),
  count: count.optional(),
  on: names.optional().describe("On any of this furniture, or on the floor."),
  within: names.optional().describe("Inside any of this furniture."),
  in: names.optional().describe("In any of these rooms. With `on` or `within`, it narrows the furniture."),
  nextTo: names.optional().describe("Next to any of these objects or pieces of furniture."),
  to: name.optional().describe("Delivered to this piece of furniture. It makes this a transport task."),
  is: names.optional().describe("clean, filled, empty, powered_on, powered_off, together, or any other predicate."),
  targets: names.optional().describe("For a predicate under `is` that takes them."),
  same: z.boolean().default(false).describe("They must all be at the same one of the places."),
  threshold: z.number().min(0.001).max(20).optional().describe("In metres, for `nextTo`, `together` or `to`."),
  after: names.optional().describe("Goals that must be met first."),
  lasts: z.boolean().default(true).describe("False if it need not hold at the end."),
  sameObjectsAs: names.optional(),
  otherObjectsThan: names.optional(),
  samePlaceAs: names.optional(),
  otherPlaceThan: names.optional(),
  knownTo: agentNames.optional().describe("The only agents that are told this goal."),
});

type Overrides<Shape extends z.ZodRawShape> = z.ZodType<Partial<z.output<z.ZodObject<Shape>>> | undefined>;

/** The same settings without their defaults, which here depend on the kind of task. */
function overrides<Shape extends z.ZodRawShape>(settings: z.ZodPrefault<z.ZodObject<Shape>>): Overrides<Shape> {
  const fields = Object.entries(settings.unwrap().shape).map(([key, field]) => [
    key,
    z.optional(field instanceof z.ZodDefault ? field.unwrap() : field),
  ]);
  return z.strictObject(Object.fromEntries(fields)).optional() as Overrides<Shape>;
}

export const authoredSchema = z
  .strictObject({
    $schema: z.string().optional(),
    format: z.literal(TASK_FORMAT).optional(),
    version: z.literal(TASK_VERSION).optional(),
    id: name.optional().describe("The file's name, if left out."),
    tags: z.record(full.id, text(200)).default({}).describe("Labels to break results down by."),
    instruction: z
      .union([instruction, z.record(full.id, instruction)], {
        error: "Give one text for everyone, or a text under each agent's name.",
      })
      .optional()
      .describe("One text for everyone, or one for each agent. Written from the goal, if left out."),
    note: text(8000).optional().describe("For people. Agents never see it."),
    seed: seed.describe("Chooses where objects and agents start, and the instruction's wording."),
    house,
    objects: z.array(orClass(object)).max(MAX_OBJECTS).default([]),
    states: z.record(full.id, names).default({}).describe("How things start, by name or class, as in tv: powered_on."),
    agents: z.array(agentOrBody).min(1).max(MAX_AGENTS).optional(),
    doors: z.array(door).max(100).default([]).describe("Doors that close, each between two rooms."),
    controls: z.array(control).max(100).default([]).describe("Buttons that work a door, a device or furniture."),
    goal: z
      .array(goal, { error: ({ code }) => (code === "invalid_type" ? GOAL_FORM : undefined) })
      .min(1)
      .max(200),
    rules: names.optional().describe("The rules, added by plugins, that apply in this task."),
    endsOnSuccess: z.boolean().optional(),
    limits: overrides(full.limits),
    costs: overrides(full.costs),
    senses: overrides(full.senses),
    talk: overrides(full.talk),
  })
  .meta({ title: "A Cohabit task" });

export type Authored = z.output<typeof authoredSchema>;
export type AuthoredHouse = Authored["house"];
export type AuthoredRoom = z.output<typeof room>;
export type AuthoredFurniture = z.output<typeof furniture>;
export type AuthoredObject = z.output<typeof object>;
export type AuthoredAgent = z.output<typeof agent>;
export type AuthoredGoal = z.output<typeof goal>;

/** What scenarios/task.schema.json holds. */
export function authoredJsonSchema(): object {
  return z.toJSONSchema(authoredSchema, { io: "input", target: "draft-7" });
}
