// Episodes in PARTNR's format, made up for these tests.
import { Random } from "../../sim/random.js";

export const handle = (asset: string, copy = 0): string => `${asset}_:${String(copy).padStart(4, "0")}`;

export const [A, B, C, D] = ["a1f0", "b2e1", "c3d2", "d4c3"].map((asset) => handle(asset)) as [
  string,
  string,
  string,
  string,
];
export const [F, G, H] = [handle("f00d"), handle("f00d", 1), handle("9e9e")];

type Handles = string | string[];
type Args = Record<string, unknown>;

export const call = (function_name: string, args: Args) => ({ function_name, args });
export const is = (name: string, objects: Handles, args: Args = {}) =>
  call(`is_${name}`, { object_handles: [objects].flat(), ...args });
export const onTop = (objects: Handles, furniture: Handles, args: Args = {}) =>
  is("on_top", objects, { receptacle_handles: [furniture].flat(), ...args });
export const inside = (objects: Handles, furniture: Handles, args: Args = {}) =>
  is("inside", objects, { receptacle_handles: [furniture].flat(), ...args });
export const inRoom = (objects: Handles, rooms: Handles, args: Args = {}) =>
  is("in_room", objects, { room_ids: [rooms].flat(), ...args });
export const nextTo = (a: Handles, b: Handles, args: Args = {}) =>
  call("is_next_to", { entity_handles_a: [a].flat(), entity_handles_b: [b].flat(), ...args });

export const order = (...dag_edges: number[][]) => ({ type: "TemporalConstraint", args: { dag_edges } });
export const terminal = (...proposition_indices: number[]) => ({
  type: "TerminalSatisfactionConstraint",
  args: { proposition_indices },
});
export const compare = (kind: "Same" | "Different", proposition_indices: number[], arg_names: string[]) => ({
  type: `${kind}ArgConstraint`,
  args: { proposition_indices, arg_names },
});
export const gate = (proposition_indices: number[], relation_type: string, depends_on: number[], args: Args = {}) => ({
  proposition_indices,
  depends_on,
  relation_type,
  ...args,
});

export const rigid = (...assets: string[]) => assets.map((asset) => [`${asset}.object_config.json`, [[1, 0, 0, 0]]]);

export function episode(propositions: unknown[], rest: Args = {}): Args {
  return {
    episode_id: "7",
    instruction: "Tidy up the café.",
    rigid_objs: rigid("a1f0", "b2e1", "c3d2", "d4c3"),
    evaluation_propositions: propositions,
    ...rest,
  };
}

const gates = (...list: unknown[]) => ({ evaluation_proposition_dependencies: list });
const constraints = (...list: unknown[]) => ({ evaluation_constraints: list });
const RECEPTACLES = ["receptacle_handles", "receptacle_handles"];

/** Goals that can be met only in a house that was chosen for them. */
export const DEMANDING = {
  onFurnitureInARoom: episode([onTop(A, F), inRoom(A, "bedroom.001"), onTop(B, [F, G]), inRoom(B, "kitchen")]),
  onOneBesideAnother: episode([onTop(A, F), nextTo(A, G)], gates(gate([1], "while_satisfied", [0]))),
  onTheFloorBesideFurniture: episode([is("on_floor", A), nextTo(A, F), inRoom(A, "office")]),
  besideALandmark: episode([onTop(A, F), nextTo(A, B)]),
  neighboursOnTwoPieces: episode([onTop(A, F), onTop(B, G), nextTo(A, B)]),
  cluster: episode([
    onTop([A, B, C, D], F, { number: 4 }),
    call("is_clustered", { "*args": [[A, B, C], [D]], number: [3, 1] }),
  ]),
  insideAndOnTop: episode([inside(A, F), onTop(B, F), is("filled", A), is("clean", F)]),
  thereAndOn: episode([onTop(A, F), inRoom(A, "garage"), onTop(A, G), inRoom(A, "tv")], {
    ...constraints(order([0, 2], [1, 2], [0, 3], [1, 3]), terminal(2, 3)),
  }),
  fillThenEmpty: episode([is("filled", A), is("empty", A), is("powered_off", B)], {
    ...gates(gate([1], "after_satisfied", [0])),
    ...constraints(terminal(1, 2)),
  }),
  differentPieces: episode([onTop(A, [F, G]), onTop(B, [F, G]), inRoom([A, B], "living room", { number: 2 })], {
    ...constraints(compare("Different", [0, 1], RECEPTACLES), terminal(0, 1, 2)),
  }),
  samePiece: episode([onTop(A, [F, G]), onTop(B, [G, H]), inRoom(A, "bedroom")], {
    ...constraints(compare("Same", [0, 1], RECEPTACLES), terminal(0, 1, 2)),
  }),
};

/** The same episode with other seeded choices. */
export function reseeded(data: Args, seed: number): Args {
  return { ...data, scene_id: String(Random.of("scene", seed).integer(0, 1e9)) };
}
