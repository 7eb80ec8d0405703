// Checkers that judge a house or a task by the simulator's own geometry. Each returns what it finds wrong.
import { Box } from "../../sim/house/box.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf, isFree, isReachable, isSupported } from "../../sim/house/placement.js";
import { distanceBetween, distanceToRect, floorPoint, growRect, type Point } from "../../sim/math.js";
import { AGENT_RADIUS, type House, type Scenario, type SceneObject } from "../../sim/scenario/schema.js";

function pairs<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((a, i) => items.slice(0, i).map((b): [Item, Item] => [b, a]));
}

const names = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);

function overlapping(items: readonly Pick<SceneObject, "name" | "position" | "size" | "yaw">[]): string[] {
  return pairs(items.map((item) => ({ name: item.name, box: boxOf(item) })))
    .filter(([a, b]) => a.box.overlaps(b.box))
    .map(([a, b]) => `${a.name} and ${b.name}`);
}

/** A doorway and the floor for 0.9 m on both sides of it. */
function passages({ doorways }: House): Box[] {
  return doorways.map(({ area: [minX, minZ, maxX, maxZ] }) =>
    Box.over(
      maxX - minX > maxZ - minZ ? [minX, minZ - 0.9, maxX, maxZ + 0.9] : [minX - 0.9, minZ, maxX + 0.9, maxZ],
      2,
    ),
  );
}

export function targetsOf({ objects, goal }: Scenario): SceneObject[] {
  return objects.filter(({ name }) => goal.propositions.some((proposition) => proposition.objects.includes(name)));
}

export function roomOf({ house }: Scenario, [x, z]: Point): House["rooms"][number] {
  return house.rooms[Layout.of(house).plan.roomAt(x, z)]!;
}

export const HOUSE_CHECKS = {
  overlappingRooms: ({ rooms }) =>
    pairs(rooms)
      .filter(([a, b]) => Box.over(a.areas[0]!, 1).overlaps(Box.over(b.areas[0]!, 1), 0.2))
      .map(([a, b]) => `${a.name} and ${b.name}`),

  unreachableRooms(house) {
    const layout = Layout.of(house);
    const canEnter = ({ areas }: House["rooms"][number]): boolean => {
      const [minX, minZ, maxX, maxZ] = growRect(areas[0]!, -0.5);
      for (let x = minX; x <= maxX; x += 0.2) {
        for (let z = minZ; z <= maxZ; z += 0.2) if (layout.canStandAt([x, z])) return true;
      }
      return false;
    };
    return names(house.rooms.filter((room) => !canEnter(room)));
  },

  narrowDoors: ({ doorways }) =>
    doorways
      .filter(({ area }) => Math.max(area[2] - area[0], area[3] - area[1]) < 0.9)
      .map(({ rooms }) => rooms.join(" to ")),

  blockedDoors(house) {
    const ways = passages(house);
    return names(
      house.furniture.filter((piece) => piece.class !== "rug" && ways.some((way) => way.overlaps(boxOf(piece)))),
    );
  },

  overlappingFurniture: ({ furniture }) => [
    ...overlapping(furniture.filter((piece) => piece.class !== "rug")),
    ...overlapping(furniture.filter((piece) => piece.class === "rug")),
  ],

  furnitureOutsideItsRoom: ({ rooms, furniture }) =>
    names(
      furniture.filter((piece) => {
        const area = growRect(rooms.find(({ name }) => name === piece.room)!.areas[0]!, 0.001);
        return boxOf(piece)
          .corners()
          .some((corner) => distanceToRect(...corner, area) > 0);
      }),
    ),

  unapproachableBeds(house) {
    const layout = Layout.of(house);
    const isApproachable = (bed: Box): boolean => {
      const point = layout.vantagePoint([bed.x, bed.top + 0.02, bed.z], 2);
      return point !== undefined && layout.plan.roomAt(...point) === layout.plan.roomAt(bed.x, bed.z);
    };
    return names(house.furniture.filter((piece) => piece.class === "bed" && !isApproachable(boxOf(piece))));
  },
} satisfies Record<string, (house: House) => string[]>;

export const TASK_CHECKS = {
  unreachableObjects: ({ house, objects, senses }) =>
    names(objects.filter((object) => !isReachable(Layout.of(house), boxOf(object), senses.reach))),

  unsupportedObjects: ({ house, objects }) =>
    names(objects.filter((object) => !isSupported(Layout.of(house), boxOf(object)))),

  buriedObjects({ house, objects }) {
    const ornaments = house.furniture.filter((piece) => !piece.solid && piece.class !== "rug").map(boxOf);
    const isBuried = (box: Box): boolean =>
      !isFree(Layout.of(house), box) || ornaments.some((other) => other.overlaps(box));
    return names(objects.filter((object) => isBuried(boxOf(object))));
  },

  overlappingObjects: ({ objects }) => overlapping(objects),

  objectsInDoorways: ({ house, objects }) =>
    names(
      objects.filter((object) => house.doorways.some(({ area }) => Box.over(area, 2).overlaps(boxOf(object), 0.1))),
    ),

  misplacedTargets(scenario) {
    const fitting =
      scenario.tags.task === "food" ? ["kitchen", "dining_room", "living_room"] : ["office", "living_room"];
    return names(
      targetsOf(scenario).filter(({ position }) => !fitting.includes(roomOf(scenario, floorPoint(position)).type)),
    );
  },

  badStarts: ({ house, agents, objects }) =>
    names(
      agents.filter(
        (agent) =>
          !Layout.of(house).canStandAt(agent.position) ||
          agents.some(
            (other) => other !== agent && distanceBetween(agent.position, other.position) < 2 * AGENT_RADIUS,
          ) ||
          objects.some((object) => boxOf(object).distanceTo(...agent.position) < AGENT_RADIUS),
      ),
    ),
} satisfies Record<string, (scenario: Scenario) => string[]>;

export function faultsIn<Subject>(checks: Record<string, (subject: Subject) => string[]>, subject: Subject): string[] {
  return Object.entries(checks).flatMap(([check, find]) => find(subject).map((fault) => `${check}: ${fault}`));
}

export const isDeepFrozen = (value: unknown): boolean =>
  typeof value !== "object" || (Object.isFrozen(value) && Object.values(value!).every(isDeepFrozen));
