import { z } from "zod";

export const SCENARIO_FORMAT = "cohabit-scenario";
export const SCENARIO_VERSION = 1;
export const TICKS_PER_SECOND = 30;
export const MAX_AGENTS = 4;
export const MAX_TICKS = 1_000_000;
export const AGENT_RADIUS = 0.2;
export const AGENT_HEIGHT = 1.6;
export const EYE_HEIGHT = 1.5;
export const WALL_HEIGHT = 2.6;

/** The colours by which objects of one class can be told apart. Orange is left out, since it is also a class. */
export const COLOURS = ["red", "blue", "green", "yellow", "purple", "pink", "brown", "grey", "black", "white"] as const;
export type Colour = (typeof COLOURS)[number];

export const MAP_MODES = ["known", "unknown"] as const;

/** Every coordinate is within this many metres of the origin. */
export const EXTENT = 100;

const name = z
  .string()
  .normalize("NFC")
  .max(80)
  .regex(
    /^[^\s[\],\p{Cc}](?:[^[\],\p{Cc}]*[^\s[\],\p{Cc}])?$/u,
    "A name goes inside commands, so it cannot be empty, hold [ ] or a comma, or start or end with a space.",
  );
const coordinate = z.number().min(-EXTENT).max(EXTENT);
const length = z.number().min(0.001).max(20);
const point = z.tuple([coordinate, coordinate]).readonly();
const vector = z.tuple([coordinate, coordinate, coordinate]).readonly();
const size = z.tuple([length, length, length]).readonly();
const angle = z.number().min(-360).max(360);
const ticks = z.int().min(1).max(10_000);
const rect = z
  .tuple([coordinate, coordinate, coordinate, coordinate])
  .refine(([minX, minZ, maxX, maxZ]) => minX < maxX && minZ < maxZ, "Write an area as [minX, minZ, maxX, maxZ].")
  .readonly();

const room = z.strictObject({
  name,
  type: name,
  /** The room's floor, as rectangles. Walls are built wherever the floor ends, so leave a gap between rooms. */
  areas: z.array(rect).min(1).max(64),
});

const doorway = z.strictObject({
  rooms: z.tuple([name, name]).readonly(),
  /** Floor that bridges the gap between the two rooms. */
  area: rect,
});

const furniture = z.strictObject({
  name,
  class: name,
  room: name,
  /** The centre of the piece's underside. */
  position: vector,
  /** Width, height and depth before it is turned. Its front faces +z. */
  size,
  yaw: angle.default(0),
  /** False for rugs, pictures and the like, which block neither bodies nor sight. */
  solid: z.boolean().default(true),
  /** Whether the piece has doors or drawers, which hide its contents while they are shut. */
  opens: z.boolean().optional(),
  faucet: z.boolean().optional(),
});

export const houseSchema = z.strictObject({
  name,
  rooms: z.array(room).min(1).max(200),
  doorways: z.array(doorway).max(400).default([]),
  furniture: z.array(furniture).max(3000).default([]),
  /** The navmesh's cell, in metres. The finer one finds narrower gaps and takes longer to build. */
  navigationCell: z.literal([0.05, 0.1]).default(0.1),
});

const object = z.strictObject({
  name,
  class: name,
  /** The centre of the object's underside. An object that starts in the air falls. */
  position: vector,
  size,
  yaw: angle.default(0),
  shape: z.enum(["box", "ball"]).default("box"),
  /** In kilograms. */
  mass: z.number().min(0.01).max(500).default(0.3),
  colour: z.enum(COLOURS).optional(),
  /** How many objects this one holds. More than 0 makes it a container. */
  capacity: z.int().min(0).max(12).default(0),
  /**
   * Makes a container a receptacle: while it stands somewhere, Place puts things in it and Pick takes them out, and
   * `is_on_top` and `is_inside` may name it. The value is the word that options use: `on` a tray, `within` a basket.
   */
  receptacle: z.enum(["on", "within"]).optional(),
  /** The furniture that the object starts inside. It then lies on a shelf, as near to `position` as there is room. */
  within: name.optional(),
  /** True if the object can be cleaned only at a faucet. */
  needsWashing: z.boolean().optional(),
});

const agent = z.strictObject({
  name,
  body: z.enum(["human", "robot"]).default("human"),
  position: point,
  heading: angle.default(0),
  hands: z.int().min(1).max(2).default(2),
  skills: z.array(name).min(1).max(64),
  /** `full` shows the agent every object and partner at all times. */
  sight: z.enum(["own", "full"]).default("own"),
  /** The agent's own instruction, in place of the scenario's and of the `text` of its secrets. */
  instruction: z.string().min(1).max(8000).optional(),
  /** The only rooms that the agent may enter. All of them if left out. */
  territory: z.array(name).min(1).max(200).optional(),
  /** The kilograms that the agent can lift. A heavier object takes several agents. Unlimited if left out. */
  strength: z.number().min(0.01).max(500).optional(),
  /** The only agents whose messages reach this one. Everyone if left out. */
  hears: z.array(name).max(MAX_AGENTS).optional(),
});

/** A door blocks bodies and sight while it is closed. */
const door = z.strictObject({
  name,
  /** An index into the house's doorways. */
  doorway: z.int().min(0),
  /** `hand`: by Open. `key`: by Open, with the key in hand the first time. `control`: only while its control is pressed. */
  opensBy: z.enum(["hand", "key", "control"]).default("hand"),
  /** The object that unlocks a door that opens by key. */
  key: name.optional(),
  /** Whether a door that opens by hand starts open. */
  isOpen: z.boolean().default(false),
});

/** A button or lever, fixed to the house. */
const control = z.strictObject({
  name,
  room: name,
  position: point,
  /** The door that it holds open, or the device or furniture that each press switches or opens. It may have none. */
  target: name.optional(),
});

const names = z.array(name).max(1000);
const count = z.int().min(1).max(1000).default(1);
const propositionIndex = z.int().min(0);
const propositionIndices = z.array(propositionIndex).min(1).max(200);

/** Every list of names means "any of these". */
const proposition = z.strictObject({
  predicate: name,
  /** Objects or, for states and `is_next_to`, furniture too. */
  objects: names.default([]),
  /** The furniture, rooms or other things that the predicate relates them to. */
  targets: names.default([]),
  /** How many distinct objects must qualify. */
  number: count,
  /** Whether they must all qualify with the same target. */
  same: z.boolean().default(false),
  /** The widest gap, in metres, that is "next to". 0.5 if left out. */
  threshold: length.optional(),
  /** For `is_clustered`, in place of `objects`. */
  groups: z
    .array(z.strictObject({ objects: names.min(1), number: count }))
    .max(50)
    .optional(),
});

/** `propositions` count only while the history of `on` is as the relation says. Both go by index. */
const dependency = z.strictObject({
  propositions: propositionIndices,
  on: propositionIndices,
  relation: z.enum(["while_satisfied", "after_satisfied", "after_unsatisfied", "before_satisfied"]),
  mode: z.enum(["all", "any"]).default("all"),
});

const constraint = z.discriminatedUnion("type", [
  /** In each pair, the first must be first satisfied strictly before the second. */
  z.strictObject({
    type: z.literal("order"),
    edges: z.array(z.tuple([propositionIndex, propositionIndex]).readonly()).max(5000),
  }),
  /** The propositions that must still hold at the end. */
  z.strictObject({ type: z.literal("terminal"), propositions: propositionIndices }),
  /** `args` names, for each proposition, the list whose satisfying entry is compared. */
  z.strictObject({
    type: z.enum(["same", "different"]),
    propositions: propositionIndices,
    args: z
      .array(z.enum(["objects", "targets"]))
      .min(1)
      .max(200),
  }),
]);

/** Knowledge that only some agents start with. */
const secret = z.strictObject({
  knownTo: z.array(name).max(MAX_AGENTS),
  /** The secret in words, which follow the instruction of each agent that knows it. */
  text: z.string().min(1).max(4000).optional(),
  /** Propositions of the goal, by index. */
  propositions: propositionIndices.optional(),
  /** Objects whose starting place is known, as if they had been seen. */
  places: names.optional(),
  /** Controls whose `target` is known. */
  controls: names.optional(),
});

/** All of a scenario but its house, which many scenarios share and which is therefore checked apart. */
export const taskSchema = z.strictObject({
  format: z.literal(SCENARIO_FORMAT).default(SCENARIO_FORMAT),
  version: z.literal(SCENARIO_VERSION).default(SCENARIO_VERSION),
  id: name,
  /** Labels that results can be broken down by, such as `task: food`. Agents never see them. */
  tags: z.record(name, z.string().max(200)).default({}),
  /** What every agent is told, so it must give no secret away. */
  instruction: z.string().min(1).max(4000),
  /** A note for people, such as where an imported task came from. Agents never see it. */
  note: z.string().max(8000).optional(),
  objects: z.array(object).max(1000),
  /** The states that each object or piece of furniture has, as they start. Furniture that opens starts shut. */
  states: z.record(name, z.record(name, z.boolean())).default({}),
  agents: z.array(agent).min(1).max(MAX_AGENTS),
  goal: z.strictObject({
    propositions: z.array(proposition).min(1).max(200),
    dependencies: z.array(dependency).max(400).default([]),
    constraints: z.array(constraint).max(400).default([]),
    /** A wanted object is delivered, for good, once it is in this furniture's room and this near its centre. */
    dropOff: z.strictObject({ furniture: name, radius: length.default(3) }).optional(),
    endsOnSuccess: z.boolean().default(true),
  }),
  /** A task with secrets never ends on success, which would let an agent try every answer. */
  secrets: z.array(secret).max(1200).optional(),
  doors: z.array(door).max(100).optional(),
  controls: z.array(control).max(100).optional(),
  /** The rules, added by plugins, that apply in this task. */
  rules: z.array(name).max(32).optional(),
  limits: z
    .strictObject({
      ticks: z.int().min(1).max(MAX_TICKS).default(3000),
      /** The most commands that each agent may give. An agent that has used them up is done. */
      decisions: z.int().min(1).optional(),
    })
    .prefault({}),
  costs: z
    .strictObject({
      /** Walking speed, in metres a tick. */
      walkSpeed: z.number().min(0.01).max(0.15).default(0.042),
      /** Turning speed, in degrees a tick. */
      turnSpeed: z.number().min(1).max(180).default(7.5),
      pickUp: ticks.default(3),
      putIn: ticks.default(60),
      /** The most ticks that putting down takes. It ends sooner if the object lies still. */
      putDown: ticks.default(30),
      /** The ticks taken to open or close furniture. */
      open: ticks.default(20),
      /** The ticks taken to clean, fill, pour or switch. */
      changeState: ticks.default(30),
      wait: ticks.default(30),
    })
    .prefault({}),
  senses: z
    .strictObject({
      fieldOfView: z.number().min(30).max(360).default(90),
      /** How many metres an agent can see. Unlimited if left out. */
      sightRange: z.number().min(2).optional(),
      reach: z.number().min(0.7).max(5).default(2),
      /** If false, an agent knows a piece of furniture once it has seen the drop-off or an object on it. */
      knowsFurniture: z.boolean().default(true),
      /** Whether every agent knows at once whatever any of them sees of objects and furniture. */
      sharedSightings: z.boolean().default(false),
      /** If `unknown`, an agent learns the rooms, the doorways and all furniture by seeing them. Known if left out. */
      map: z.enum(MAP_MODES).optional(),
    })
    .prefault({}),
  talk: z
    .strictObject({
      charactersPerTick: z.int().min(1).default(500),
      /** How many metres a message carries, through walls. Unlimited if left out. */
      range: z.number().min(0).optional(),
      /** The chance that a listener misses a message. */
      loss: z.number().min(0).max(1).default(0),
      /** The most messages, and the most characters in all, that each agent may send. Unlimited if left out. */
      messages: z.int().min(0).optional(),
      characters: z.int().min(0).optional(),
      /** A control for studies: messages take time and wake listeners as usual, but their characters are shuffled. */
      scrambled: z.boolean().default(false),
      /** A control for studies: the names, class words and colours in each message are exchanged for others of their kind. */
      swapped: z.boolean().optional(),
      /** Other words for each class, which are swapped too. They are stored so that a replay outlives changes to the vocabulary. */
      synonyms: z.record(name, z.array(z.string().min(1).max(200)).max(100)).optional(),
    })
    .prefault({}),
});

type Frozen<Value> = Value extends object ? { readonly [Key in keyof Value]: Frozen<Value[Key]> } : Value;

export type House = Frozen<z.output<typeof houseSchema>>;
export type HouseInput = Frozen<z.input<typeof houseSchema>>;
export type Scenario = Frozen<z.output<typeof taskSchema>> & { readonly house: House };
export type ScenarioInput = Frozen<z.input<typeof taskSchema>> & { readonly house: HouseInput };
export type Room = House["rooms"][number];
export type Doorway = House["doorways"][number];
export type Furniture = House["furniture"][number];
export type SceneObject = Scenario["objects"][number];
export type SceneAgent = Scenario["agents"][number];
export type Secret = NonNullable<Scenario["secrets"]>[number];
export type Door = NonNullable<Scenario["doors"]>[number];
export type Control = NonNullable<Scenario["controls"]>[number];
export type Goal = Scenario["goal"];
export type Proposition = Scenario["goal"]["propositions"][number];

/** Whether an agent starts without the floor plan. One with full sight sees the whole house at once. */
export const lacksMap = ({ map }: Scenario["senses"], { sight }: Pick<SceneAgent, "sight">): boolean =>
  map === "unknown" && sight !== "full";
