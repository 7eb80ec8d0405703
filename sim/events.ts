/** How a command turned out. `code` is for programs, and `feedback` is a sentence that says what to do next. */
export interface Outcome {
  /** `refused`: it never started. `failed`: it started and could not finish. `interrupted`: another command replaced it. */
  readonly status: "done" | "refused" | "failed" | "interrupted";
  readonly code: string;
  readonly feedback: string;
}

/** The first three end an episode on the task's own terms; `cut_off` stops it from outside. */
export type EndReason = "success" | "deadline" | "agents_done" | "cut_off";

export type EventData =
  | ({ type: "result"; agent: string; command: string; since: number } & Outcome)
  /** `text` is what the listeners got. With swapped talk, `said` is what the speaker sent. */
  | { type: "message"; agent: string; text: string; heardBy: string[]; said?: string }
  | { type: "pick_up"; agent: string; object: string; hand: number }
  | { type: "put_in"; agent: string; object: string; container: string }
  | { type: "put_down"; agent: string; object: string; within?: string }
  | { type: "state"; agent: string; thing: string; state: string; value: boolean }
  | { type: "delivered"; agent: string | null; object: string }
  | { type: "used_up"; object: string }
  | { type: "give"; agent: string; object: string; to: string; hand: number }
  /** `agent` is null if the door has closed because no control is pressed any more. */
  | { type: "door"; door: string; isOpen: boolean; agent: string | null }
  | { type: "press"; agent: string; control: string; isPressed: boolean }
  | { type: "grip"; agent: string; object: string; isHolding: boolean }
  | { type: "lift"; object: string; agents: string[] }
  | { type: "set_down"; object: string; isDropped: boolean }
  | { type: "give_way"; agent: string; to: string }
  /** `satisfied` holds, for each proposition of the goal, how many of its `number` have been met. */
  | { type: "progress"; progress: number; satisfied: number[] }
  | { type: "end"; reason: EndReason };

export type EpisodeEvent = Readonly<{ tick: number } & EventData>;
