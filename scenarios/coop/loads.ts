// Chooses a load, where it stands, and a room that it has a way to.
import { Layout } from "../../sim/house/layout.js";
import { formationOf } from "../../sim/loads/formation.js";
import { routeForLoad } from "../../sim/loads/route.js";
import { standingPoses } from "../../sim/loads/standing.js";
import type { LoadPose } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { LOADS, type LoadClass } from "../catalogue/loads.js";
import type { Home } from "../household/home.js";

/** Nobody wants these carried into a room of one of these types, or keeps them there. */
const UNSUITABLE_ROOMS = ["bathroom", "kitchen"];

export interface Removal {
  readonly kind: LoadClass;
  readonly from: string;
  readonly pose: LoadPose;
  readonly to: string;
}

interface Known {
  readonly poses: Map<string, LoadPose | undefined>;
  readonly hasWay: Map<string, boolean>;
}

const known = new WeakMap<Home, Known>();

function cached<Value>(map: Map<string, Value>, key: string, work: () => Value): Value {
  if (!map.has(key)) map.set(key, work());
  return map.get(key)!;
}

/** A load has one place in each room of a house, against a wall if there is one, so that its ways need be found only once. */
function poseIn(home: Home, kind: LoadClass, room: string): LoadPose | undefined {
  const layout = Layout.of(home.house);
  const poses = standingPoses(layout, formationOf(LOADS[kind].size), layout.plan.indexOf(room)!);
  const best = poses.filter(({ isAgainstWall }) => isAgainstWall === poses[0]!.isAgainstWall);
  return best.length > 0 ? Random.of("coop", home.house.name, kind, room).pick(best) : undefined;
}

/** A removal between two of these rooms, by a way that stays in them. Undefined if there is none. */
export function drawRemoval(home: Home, rooms: readonly string[], random: Random): Removal | undefined {
  if (!known.has(home)) known.set(home, { poses: new Map(), hasWay: new Map() });
  const { poses, hasWay } = known.get(home)!;
  const { house } = home;
  const layout = Layout.of(house);
  const indexOf = (room: string): number => layout.plan.indexOf(room)!;
  const typeOf = (room: string): string => house.rooms[indexOf(room)]!.type;
  const pairs = rooms.flatMap((from) => rooms.filter((to) => to !== from).map((to) => ({ from, to })));
  const oddness = ({ from, to }: { from: string; to: string }): number =>
    [from, to].filter((room) => UNSUITABLE_ROOMS.includes(typeOf(room))).length;
  const kinds = random.shuffled(Object.keys(LOADS) as LoadClass[]);
  for (const { from, to } of random.shuffled(pairs).sort((a, b) => oddness(a) - oddness(b))) {
    for (const kind of kinds) {
      const pose = cached(poses, `${kind} ${from}`, () => poseIn(home, kind, from));
      if (!pose) continue;
      const findWay = (): boolean =>
        routeForLoad(
          layout,
          formationOf(LOADS[kind].size),
          pose,
          { room: indexOf(to) },
          { rooms: rooms.map(indexOf) },
        ) !== undefined;
      if (cached(hasWay, `${kind} ${from} ${to} ${rooms}`, findWay)) return { kind, from, pose, to };
    }
  }
  return undefined;
}
