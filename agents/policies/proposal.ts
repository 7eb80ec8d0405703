/** How much use a command is. In a goal of several kinds, the planner whose proposal is of most use is followed. */
export const PRIORITY = { finished: 0, waiting: 1, searching: 2, working: 3 } as const;

/** What the planner for one kind of goal would do next. */
export interface Proposal {
  readonly command: string;
  /** The planner's own state, to get back at the next decision. */
  readonly state: unknown;
  /** For Talk, the priority of what the planner means to do after speaking. */
  readonly priority: number;
}

export function priorityOf(command: string): number {
  if (command === "Done[]") return PRIORITY.finished;
  if (command === "Wait[]") return PRIORITY.waiting;
  return command.startsWith("Explore[") ? PRIORITY.searching : PRIORITY.working;
}
