// Draws task files, in the short format, that are solvable by construction.
//
// Each goal gets object classes and furniture that no other goal uses, so goals cannot get in each other's way. A surface
// is asked to hold no more than fits on it in rows, someone has every skill that is needed, and time is ample.
import { traitsOf } from "../../scenarios/catalogue/furniture.js";
import { ITEMS } from "../../scenarios/catalogue/items.js";
import { defineTask } from "../../scenarios/index.js";
import { InvalidDocument } from "../../sim/errors.js";
import { Box } from "../../sim/house/box.js";
import { Layout } from "../../sim/house/layout.js";
import { isFree, isReachable } from "../../sim/house/placement.js";
import { HIGHEST_SURFACE } from "../../sim/house/spots.js";
import { Random } from "../../sim/random.js";

const OTHER_ROOMS = ["living_room", "office", "dining_room", "bathroom", "hallway"];
const HOUSEWORK = ["Pick", "Place", "Open", "Clean", "Fill", "Pour", "PowerOn", "PowerOff"];
/** Place tries positions this far apart, and leaves this gap round each object. */
const [PITCH, GAP] = [0.07, 0.02];

/** Thrown when the house lacks what a goal needs, such as a second free surface. The task is then drawn again. */
class Unsuitable extends Error {}

class Draft {
  objects = [];
  goal = [];
  states = {};
  /** Skills that someone needs, beyond taking things and putting them down. */
  needs = new Set();
  /** Whether agents could find all the furniture in use by looking, which shows only pieces that have a state. */
  isAllVisible = true;
  private readonly used = new Set();
  private readonly layout;
  readonly rooms;
  readonly dropOff;

  constructor(
    readonly random,
    house,
    hasDelivery,
  ) {
    const built = defineTask({ house, objects: ["apple"], goal: [{ all: "apple", on: "floor" }] }).house;
    this.layout = Layout.of(built);
    // Whatever the goal names cannot be picked up again once it has been near the drop-off. So that
    // goes in a room with one door, which the other goals need not enter.
    const isDeadEnd = (room) => built.doorways.filter(({ rooms }) => rooms.includes(room)).length === 1;
    const ends = built.furniture.filter((piece) => piece.solid && isDeadEnd(piece.room) && piece.room !== "kitchen_1");
    this.dropOff = hasDelivery ? this.claim(ends.filter((piece) => this.slotsOn(piece, 0.2).length > 0)) : undefined;
    this.rooms = built.rooms.map(({ name }) => name).filter((name) => name !== this.dropOff?.room);
  }

  claim(candidates) {
    const free = candidates.filter(({ name }) => !this.used.has(name));
    if (free.length === 0) throw new Unsuitable();
    const chosen = this.random.pick(free);
    this.used.add(chosen.name);
    return chosen;
  }

  piece(suits) {
    const piece = this.claim(
      this.layout.house.furniture.filter((each) => this.rooms.includes(each.room) && suits(each)),
    );
    const { opens, cleanable, switchable } = traitsOf(piece.class);
    this.isAllVisible &&= Boolean(opens || cleanable || switchable);
    return piece;
  }

  /** Places in rows on a piece for squares with this side, each clear of other furniture and within reach. */
  slotsOn({ solid, position, size, yaw }, side) {
    const top = new Box(position, size, yaw);
    if (!solid || top.top > HIGHEST_SURFACE) return [];
    // Place keeps clear of the axis-aligned box round each other object, which is wider if the furniture is at an angle.
    const { maxX: reach } = new Box([0, 0, 0], [side, side, side], yaw);
    const step = Math.ceil((side / 2 + reach * ((2 * reach) / side) + GAP + 0.005) / PITCH) * PITCH;
    const row = (half) => {
      const edge = half - side / 2 - GAP;
      return Array.from({ length: Math.max(0, Math.floor((2 * edge - 0.005) / step) + 1) }, (_, i) => i * step - edge);
    };
    const slots = row(top.halfWidth)
      .flatMap((across) => row(top.halfDepth).map((ahead) => top.pointAt(across, ahead)))
      .map(([x, z]) => new Box([x, top.top, z], [side, 0.1, side], yaw));
    return slots.every((slot) => isFree(this.layout, slot) && isReachable(this.layout, slot, 2)) ? slots : [];
  }

  /** A surface that holds this many of the catalogue's largest objects. */
  surface(count) {
    return this.piece((piece) => !piece.faucet && this.slotsOn(piece, 0.26).length >= count).name;
  }

  cupboard() {
    this.needs.add("Open");
    return this.piece(({ opens }) => opens).name;
  }

  room() {
    return this.random.pick(this.rooms);
  }

  /** Adds objects of a class that is not yet in use, and returns the class. */
  things(count, { state = "", ...entry } = {}) {
    const classes = Object.entries(ITEMS).filter(([, { states }]) => !state || states.includes(state));
    const { name } = this.claim(classes.map(([name]) => ({ name })));
    const isShutAway = !entry.in && count <= 3 && this.random.chance(0.1);
    this.objects.push({
      class: name,
      count,
      ...(isShutAway ? { within: this.cupboard() } : { in: this.rooms }),
      ...entry,
    });
    return name;
  }

  /** A small surface, and the side of a square box of which it holds from 2 to 8. */
  smallSurface() {
    const side = this.random.pick([0.15, 0.18, 0.22, 0.25, 0.3, 0.36]);
    const piece = this.piece((each) => {
      const { length } = this.slotsOn(each, side);
      return length >= 2 && length <= 8;
    });
    return { name: piece.name, size: [side, 0.1, side], slots: this.slotsOn(piece, side) };
  }

  /** A name that is not yet in use, for a goal or a class of one's own. */
  label(word) {
    return `${word}${"abcdefghijklmnopqrstuvwxyz"[this.goal.length]}`;
  }

  /** Adds a goal entry and returns its name. */
  ask(entry) {
    const name = this.label("step");
    this.goal.push({ ...entry, name });
    for (const key of ["on", "within"]) if (entry[key] && entry[key] !== "floor") this.needs.add("Place");
    return name;
  }

  count(least, most) {
    return this.random.integer(least, most);
  }

  /** Objects whose state is to be changed, and the word for the state that they are to reach. */
  changeable(count) {
    const [state, is, start, skill] = this.random.pick([
      ["is_clean", "clean", "dirty", "Clean"],
      ["is_filled", "filled", "empty", "Fill"],
      ["is_filled", "empty", "filled", "Pour"],
      ["is_powered_on", "powered_on", "powered_off", "PowerOn"],
      ["is_powered_on", "powered_off", "powered_on", "PowerOff"],
    ]);
    this.needs.add(skill);
    return [this.things(count, { state, is: start }), is];
  }

  threshold() {
    return this.random.chance(0.25) ? { threshold: this.random.pick([0.2, 0.3, 1]) } : {};
  }
}

function crowd(d, extra) {
  const { name, size, slots } = d.smallSurface();
  const kind = d.label("box");
  d.objects.push({ class: kind, size, count: Math.max(2, slots.length - d.count(0, 1)), in: d.rooms });
  d.ask({ all: kind, on: name, ...extra });
}

/** One way to add to a goal for each key of the format, and for the ways in which keys combine. */
const HOUSEHOLD_GOALS = {
  on: (d, n = d.count(1, 3)) => d.ask({ all: d.things(n), on: d.surface(n) }),
  any: (d) => d.ask({ any: d.things(3), count: d.count(1, 2), on: [d.surface(2), d.surface(2)] }),
  same: (d) => d.ask({ all: [d.things(1), d.things(2)], on: [d.surface(3), d.surface(3)], same: true }),
  within: (d) => d.ask({ all: d.things(d.count(1, 2)), within: d.cupboard() }),
  in: (d) => d.ask({ all: d.things(d.count(1, 3)), in: d.room() }),
  floor: (d) => d.ask({ all: d.things(d.count(1, 2)), on: "floor", ...(d.random.chance(0.5) && { in: d.room() }) }),
  nextTo: (d) => d.ask({ all: d.things(d.count(1, 3)), nextTo: d.things(1), ...d.threshold() }),
  nextToFurniture(d) {
    const piece = d.piece((each) => each.position[1] === 0 && d.slotsOn(each, 0.26).length >= 2);
    d.ask({ all: d.things(d.count(1, 2)), nextTo: piece.name });
  },
  onAndNextTo(d) {
    const [anchor, on] = [d.things(1), d.surface(3)];
    d.ask({ all: anchor, on });
    d.ask({ all: d.things(d.count(1, 2)), on, nextTo: anchor });
  },
  together: (d) => d.ask({ all: d.things(d.count(2, 6)), is: "together", ...d.threshold() }),
  togetherMixed: (d) => d.ask({ all: [d.things(2), d.things(d.count(1, 2)), d.things(1)], is: "together" }),
  anyTogether: (d) => d.ask({ any: d.things(5), count: d.count(2, 4), is: "together" }),
  onAndTogether(d, n = d.count(2, 5)) {
    const on = d.random.chance(0.3) ? [d.surface(n), d.surface(n)] : d.surface(n);
    d.ask({ all: d.things(n), on, is: "together", ...d.threshold() });
  },
  inAndTogether(d) {
    d.ask({ all: d.things(d.count(2, 5)), in: d.room(), is: "together", ...(d.random.chance(0.4) && { on: "floor" }) });
  },
  withinAndTogether: (d) => d.ask({ all: d.things(2), within: d.cupboard(), is: "together" }),
  filledUp: (d) => crowd(d, {}),
  filledUpTogether: (d) => crowd(d, { is: "together" }),
  fullAtTheStart(d) {
    const { name, size, slots } = d.smallSurface();
    for (const { x, z, yaw } of slots) d.objects.push({ class: d.label("clutter"), size, at: [x, z], yaw });
    d.objects.push({ class: d.label("box"), size, count: d.count(1, 2), in: d.rooms });
    d.ask({ all: d.label("box"), on: name });
  },
  state(d) {
    const [all, is] = d.changeable(d.count(1, 2));
    d.ask({ all, is });
  },
  furnitureState(d) {
    const isLamp = d.random.chance(0.5);
    const kinds = isLamp ? ["tv", "floor_lamp", "table_lamp"] : ["counter", "desk", "dining_table", "stove", "fridge"];
    const { name } = d.piece((piece) => kinds.includes(piece.class));
    const isOn = isLamp && d.random.chance(0.5);
    if (isOn) d.states[name] = "powered_on";
    d.needs.add(isLamp ? (isOn ? "PowerOff" : "PowerOn") : "Clean");
    d.ask({ all: name, is: isLamp ? (isOn ? "powered_off" : "powered_on") : "clean" });
  },
  stateAndPlace(d) {
    const [all, is] = d.changeable(2);
    d.ask({ all, is, on: d.surface(2) });
  },
  after(d) {
    const after = d.ask({ all: d.things(1), on: d.surface(1) });
    d.ask({ all: d.things(2), on: d.surface(2), after });
  },
  thereAndBack(d) {
    const all = d.things(d.count(1, 2));
    d.ask({ all, on: d.surface(2), after: d.ask({ all, on: d.surface(2), lasts: false }) });
  },
  sameObjects(d) {
    const [any, is] = d.changeable(3);
    const first = d.ask({ any, count: 2, is });
    d.ask({ any, count: 2, on: d.surface(2), sameObjectsAs: first, ...(d.random.chance(0.5) && { after: first }) });
  },
  otherObjects(d) {
    const any = d.things(3);
    d.ask({ any, on: d.surface(1), otherObjectsThan: d.ask({ any, on: d.surface(1) }) });
  },
  samePlace(d) {
    const on = [d.surface(2), d.surface(2)];
    d.ask({ all: d.things(1), on, samePlaceAs: d.ask({ all: d.things(1), on }) });
  },
  otherPlace(d) {
    const on = [d.surface(1), d.surface(1)];
    d.ask({ all: d.things(1), on, otherPlaceThan: d.ask({ all: d.things(1), on }) });
  },
};

const DELIVERY_GOALS = {
  to(d) {
    if (d.random.chance(0.5)) d.objects.push({ class: "basket", in: d.rooms });
    d.ask({ all: d.things(d.count(1, 4)), to: d.dropOff.name });
  },
  anyTo: (d) => d.ask({ any: d.things(3), count: d.count(1, 2), to: d.dropOff.name }),
  stateAndTo(d) {
    const [all, is] = d.changeable(d.count(1, 2));
    const to = d.dropOff.name;
    if (d.random.chance(0.5)) d.ask({ all, is, to });
    else d.ask({ all, to, after: d.ask({ all, is }) });
  },
  toInOrder(d) {
    const to = d.dropOff.name;
    d.ask({ all: d.things(d.count(1, 2)), to, after: d.ask({ all: d.things(d.count(1, 2)), to }) });
  },
  afterTo(d) {
    const after = d.ask({ all: d.things(d.count(1, 2)), to: d.dropOff.name });
    const [all, is] = d.changeable(1);
    d.ask(d.random.chance(0.5) ? { all, is, after } : { all, on: d.surface(1), after });
  },
  toAfter(d) {
    const after = d.ask({ all: d.things(1), on: d.surface(1) });
    d.ask({ all: d.things(d.count(1, 2)), to: d.dropOff.name, after });
  },
  someTo(d) {
    const any = d.things(3);
    d.ask({ any, count: 2, to: d.dropOff.name, otherObjectsThan: d.ask({ any, on: d.surface(1) }) });
  },
};

const GOALS = { ...HOUSEHOLD_GOALS, ...DELIVERY_GOALS };
export const GOAL_KINDS = Object.keys(GOALS);

/** One or two agents, of whom at least one has each skill that is needed. */
function agentsFor({ random, needs, dropOff }) {
  const size = random.pick([1, 2, 2]);
  if (!dropOff) {
    const mustChange = [...needs].some((skill) => !["Place", "Open"].includes(skill));
    const bodies = [mustChange ? "human" : random.pick(["human", "robot"]), random.pick(["human", "robot"])];
    return random.shuffled(bodies.slice(0, size)).map((body) => ({ body, hands: random.pick([1, 1, 1, 2]) }));
  }
  const extraSkills = random.pick([[...needs], HOUSEWORK, [...HOUSEWORK, "Rearrange"]]);
  return random.shuffled([{ extraSkills }, random.chance(0.7) ? { extraSkills } : {}].slice(0, size));
}

function draw(kind, random) {
  const rooms = ["kitchen", "bedroom", ...random.shuffled(OTHER_ROOMS).slice(0, random.integer(0, 2))];
  const house = { seed: random.integer(0, 9999), rooms };
  const others = random.shuffled(Object.keys(HOUSEHOLD_GOALS)).slice(0, random.integer(0, 1));
  const kinds = [kind, ...others];
  if (kind in HOUSEHOLD_GOALS && random.chance(0.2)) kinds.push("to");
  const hasDelivery = kinds.some((each) => each in DELIVERY_GOALS);
  const draft = new Draft(random, house, hasDelivery);
  for (const each of kinds) GOALS[each](draft);
  const { objects, goal, states } = draft;
  const count = objects.reduce((sum, object) => sum + (object.count ?? 1), 0);
  // One agent needs at most four commands, and far less than 1,000 ticks, to move an object once.
  const limits = { ticks: 3000 + 1000 * count, ...(!hasDelivery && { decisions: Math.max(50, 6 * count) }) };
  const senses = !hasDelivery && draft.isAllVisible && random.chance(0.3) ? { knowsFurniture: false } : {};
  const tags = { kinds: kinds.join(" ") };
  const seed = random.integer(0, 9999);
  return { tags, seed, house, objects, states, agents: agentsFor(draft), goal, limits, senses };
}

/** Seeds take the kinds of goal in turn. Call `await init()` first. */
export function solvableTask(seed) {
  const random = Random.of("solvable", seed);
  for (;;) {
    try {
      const task = draw(GOAL_KINDS[seed % GOAL_KINDS.length], random);
      defineTask(task);
      return task;
    } catch (error) {
      // Objects start at random, which may happen to meet a step that has to come later. Any other refusal is a fault.
      const isMetEarly = error instanceof InvalidDocument && error.message.includes("It is met at the start");
      if (!(error instanceof Unsuitable || isMetEarly)) throw error;
    }
  }
}
