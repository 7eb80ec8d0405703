import { floorPoint, type Vector } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Room, Scenario, SceneObject } from "../../sim/scenario/schema.js";
import { OBJECTS, type ObjectClass } from "../catalogue/objects.js";
import { type Family, pooledFamily } from "../family.js";
import { generateHouse } from "../house/generate.js";
import { Slots } from "../house/slots.js";
import { numbered } from "../names.js";
import { Scatter } from "./scatter.js";
import type { TransportSettings } from "./settings.js";
import { AGENT_NAMES, generatedTransportScenario, REACH, type Start, THEMES, type Theme } from "./task.js";

type Unnamed = Omit<SceneObject, "name">;

interface ObjectBatch {
  theme: Theme;
  count: number;
  roomCount?: number | undefined;
}

const OTHER_THEME = { food: "stuff", stuff: "food" } as const;

/** For each theme, the relative weight of each type of room as a place for its objects. */
const ROOM_WEIGHTS: Record<Theme, Readonly<Record<string, number>>> = {
  food: { kitchen: 2, dining_room: 2, living_room: 1 },
  stuff: { office: 2, living_room: 1 },
};

/** The rooms that suit a theme, shuffled so that those with more weight tend to come first. */
function weightedShuffle(rooms: readonly Room[], theme: Theme, random: Random): Room[] {
  const tickets: Room[] = [];
  for (const room of rooms) for (let i = 0; i < (ROOM_WEIGHTS[theme][room.type] ?? 0); i++) tickets.push(room);
  return [...new Set(random.shuffled(tickets))];
}

function objectAt(position: Vector, classes: readonly ObjectClass[], random: Random): Unnamed {
  const objectClass = random.pick(classes);
  const { size, shape, mass, capacity } = OBJECTS[objectClass];
  return { class: objectClass, position, size, yaw: random.integer(-180, 179), shape, mass, capacity };
}

/** With `roomCount`, the objects keep to that many rooms unless those fill up, and each of those gets some. */
function smallObjects(
  scatter: Scatter,
  rooms: readonly Room[],
  { theme, count, roomCount }: ObjectBatch,
  random: Random,
): Unnamed[] {
  const fitting = weightedShuffle(rooms, theme, random);
  const chosen = fitting.slice(0, roomCount);
  const overflow = fitting.slice(chosen.length);
  const stillEmpty = roomCount === undefined ? [] : [...chosen];
  const places: Vector[] = [];
  while (places.length < count) {
    const order = [...stillEmpty.splice(0, 1), ...weightedShuffle(chosen, theme, random), ...overflow];
    places.push(...scatter.cluster(order, Math.max(1, count - places.length - stillEmpty.length), random));
  }
  return places.map((place) => objectAt(place, THEMES[theme].targets, random));
}

/** Containers stand on the floor, as in TDW-MAT. When their own rooms are full, the other theme's come next. */
function containers(
  scatter: Scatter,
  rooms: readonly Room[],
  { theme, count }: ObjectBatch,
  random: Random,
): Unnamed[] {
  const overflow = [...weightedShuffle(rooms, OTHER_THEME[theme], random), ...rooms];
  return Array.from({ length: count }, () => {
    const place = scatter.floorPlace([...weightedShuffle(rooms, theme, random), ...overflow], random);
    return objectAt(place, THEMES[theme].containers, random);
  });
}

function drawStarts(scatter: Scatter, rooms: readonly Room[], random: Random): Start[] {
  const order = random.shuffled(rooms);
  return AGENT_NAMES.map((_, seat) => ({
    position: floorPoint(scatter.floorPlace([...order.slice(seat), ...order], random)),
    heading: random.integer(-180, 179),
  }));
}

function drawTask(settings: TransportSettings, id: string, slots: Slots): Scenario {
  const { house } = slots;
  const stream = (purpose: string): Random => Random.of("transport", id, purpose);
  const terms = stream("terms");
  const theme = terms.pick<Theme>(["food", "stuff"]);
  const otherTheme = OTHER_THEME[theme];
  const count = terms.pick(settings.containers);
  const roomCount = settings.targetRooms && terms.integer(...settings.targetRooms);

  const scatter = new Scatter(slots);
  const starts = drawStarts(scatter, house.rooms, stream("starts"));
  const objects = [
    ...containers(scatter, house.rooms, { theme, count }, stream("containers")),
    // As in TDW-MAT, the other theme's containers are only distractors.
    ...containers(scatter, house.rooms, { theme: otherTheme, count }, stream("other containers")).map((container) => ({
      ...container,
      capacity: 0,
    })),
    ...smallObjects(scatter, house.rooms, { theme, count: settings.targets, roomCount }, stream("targets")),
    ...smallObjects(scatter, house.rooms, { theme: otherTheme, count: settings.distractors }, stream("distractors")),
  ];
  return generatedTransportScenario({
    id,
    tags: { task: theme, containers: String(count), house: house.name },
    house,
    objects: numbered(objects, (object) => object.class, stream("names")),
    starts,
    targetClasses: THEMES[theme].targets,
    bed: house.furniture.find((piece) => piece.class === "bed")!.name,
    ticks: settings.ticks,
  });
}

export function transportFamily(settings: TransportSettings): Family {
  return pooledFamily({
    name: settings.name,
    description: settings.description,
    home(name) {
      const random = Random.of("transport", name, "rooms");
      const extras = random.shuffled(settings.extraRooms).slice(0, random.integer(...settings.extraRoomCount));
      const house = generateHouse({ name, rooms: [...settings.rooms, ...extras], roomSpan: settings.roomSpan });
      return new Slots(house, REACH);
    },
    task: (id, slots) => drawTask(settings, id, slots),
  });
}
