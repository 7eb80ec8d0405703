import type { Decision } from "../policy.js";
import type { Exchange } from "./tool-calling.js";

/** What a model's seat keeps between decisions, beside the harness's memory. */
export interface ModelState {
  /** The messages that arrived while the model was not asked. */
  readonly unread?: number;
  /** With native tool calls: the latest replies, oldest first. Left out until the tools have first been offered. */
  readonly exchanges?: readonly Exchange[];
}

export const stateOf = ({ state }: Decision): ModelState => (state ?? {}) as ModelState;
