import type { Point, Vector } from "../math.js";

/** An object whose underside is this near a surface rests on it. */
export const RESTING_GAP = 0.02;

/** Flags by name, such as `is_clean`. A thing has only the states that are listed for it. */
export type States = Readonly<Record<string, boolean>>;

/** An object or a piece of furniture as it truly is now, for predicates. */
export interface Thing {
  readonly name: string;
  /** The thing's axis-aligned bounding box. Null while it is carried or still moving, when it counts as nowhere. */
  readonly bounds: { readonly min: Vector; readonly max: Vector } | null;
  /** The room that the thing is in. Null while it is carried or still moving. */
  readonly room: string | null;
  /** The furniture that the thing rests on. */
  readonly on: string | null;
  /** The furniture that the thing is inside. */
  readonly within: string | null;
  /** The receptacle, such as a tray or a basket, that the thing lies on or in, even while that is carried. */
  readonly receptacle?: string | undefined;
  readonly isOnFloor: boolean;
  readonly delivered: boolean;
  readonly states: States;
}

/** An agent as it truly is now, for plugins' predicates and rules. */
export interface SceneAgentView {
  readonly name: string;
  readonly body: "human" | "robot";
  readonly position: Point;
  readonly room: string;
  /** The objects in its hands. */
  readonly holding: readonly string[];
  /** The load that it has hold of. */
  readonly bearing: string | null;
  /** The control that it keeps pressed. */
  readonly pressing: string | null;
}

/** All that a goal is judged on. */
export interface Scene {
  thing(name: string): Thing;
  /** In the order of the team. Only a predicate with `seesAgents` may read it. */
  readonly agents?: readonly SceneAgentView[];
}
