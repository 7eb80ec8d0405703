// Names every part of an episode that could change its task and that the import does not read.
import { quote } from "../../sim/errors.js";
import { argumentsOf } from "./goal.js";
import { isBlank, valueAt, type Warn } from "./initial-state.js";

/** Keys of an episode that the import reads, or that say nothing about the task. */
const KNOWN_KEYS = new Set([
  ...["episode_id", "scene_id", "instruction", "info", "initial_state", "rigid_objs", "name_to_receptacle"],
  ...["evaluation_propositions", "evaluation_proposition_dependencies", "evaluation_constraints", "object_states"],
  ...["scene_dataset_config", "additional_obj_config_paths", "markers", "viz_paths", "topdown_map_path"],
  // Agents are placed anew in the rebuilt house, so a start matters only if the episode sets one.
  ...["start_position", "start_rotation"],
]);

/** What follows from not reading some of Habitat's and PARTNR's own fields. */
const CONSEQUENCES = new Map([
  ["ao_states", "all furniture starts closed"],
  ["initial_furniture_state", "furniture takes its states from object_states"],
  ...["targets", "target_receptacles", "goal_receptacles"].map(
    (key) => [key, "the goal is evaluation_propositions alone"] as const,
  ),
]);

/** Arguments that only label handles for people, such as `room_names`. */
const LABEL = /_names(_and_types)?$/;
/** `info` holds all sorts of notes. Only a key like this could be a part of the task. */
const TASK_NOTE = /state|proposition|constraint/;

const entriesIn = (value: unknown): [string, unknown][] =>
  typeof value === "object" && value ? Object.entries(value).filter(([, each]) => !isBlank(each)) : [];

/** `data` has passed the episode's schema. */
export function warnOfUnreadFields(data: unknown, warn: Warn): void {
  const unread = (prefix: string, key: string): void =>
    warn(`${quote(prefix + key)} is not read${CONSEQUENCES.has(key) ? `: ${CONSEQUENCES.get(key)}` : ""}.`);
  for (const [key] of entriesIn(data)) if (!KNOWN_KEYS.has(key)) unread("", key);
  for (const path of ["info", "info.extra_info"]) {
    const notes = valueAt(data, path);
    if (!isBlank(notes) && notes?.constructor !== Object) unread("", path);
    for (const [key] of entriesIn(notes)) if (key !== "initial_state" && TASK_NOTE.test(key)) unread(`${path}.`, key);
  }
  if (entriesIn(valueAt(data, "start_position")).some(([, coordinate]) => coordinate !== 0)) {
    warn('"start_position" is not read: the agents start at seeded places.');
  }
  for (const proposition of valueAt(data, "evaluation_propositions") as { function_name: string; args: object }[]) {
    const read = argumentsOf(proposition.function_name);
    for (const [key, value] of entriesIn(proposition.args)) {
      if (read.includes(key) || LABEL.test(key) || value === false) continue;
      warn(`The argument ${quote(key)} of ${proposition.function_name} is not read.`);
    }
  }
}
