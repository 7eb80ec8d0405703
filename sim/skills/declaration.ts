// What a skill says about itself. Facts, prompts, dialogue, laws and the viewer read this instead of listing skills.

/**
 * What sort of thing a skill does. `place` puts an object at a named site, `stow` into a held container, `drop` on the
 * floor and `deliver` at the drop-off. `open` opens or closes furniture or a door, and `change` sets any other state.
 * `give` hands an object to a partner, `press` takes hold of a control, and `release` lets go of a control or a load.
 * `carry` moves a load together with others.
 */
export const SKILL_KINDS = [
  "move",
  "search",
  "pick",
  "place",
  "stow",
  "drop",
  "deliver",
  "open",
  "change",
  "carry",
  "talk",
  "wait",
  "stop",
  "give",
  "press",
  "release",
] as const;
export type SkillKind = (typeof SKILL_KINDS)[number];

export interface SkillWords {
  /** The verb in dialogue, as in "Please switch on lamp_1". Agents speak of a skill only if it has one. */
  readonly verb?: string;
  /** The verb's past tense, as in "I switched on lamp_1". */
  readonly past?: string;
  /** Other regular verbs that listeners take for the skill, such as "wash". */
  readonly synonyms?: readonly string[];
  /** Adjectives for what the skill leaves behind, as in "The kettle is full". */
  readonly adjectives?: readonly string[];
  /** Completes a law's "Do not …". By default, the verb and "something". */
  readonly action?: string;
  /** The text of the skill's buttons on the play page. By default, its name in words. */
  readonly label?: string;
}

/** The state that a skill sets. */
export interface SkillEffect {
  readonly state: string;
  readonly value: boolean;
  /** The goal predicate that this makes true. Planners and the goal's facts know the skill by it. */
  readonly predicate?: string;
  /** True if the state is that of the object in hand, instead of the thing that the command names. */
  readonly onHeld?: boolean;
}

/** Plain data, so that it can be sent to a page or stored in a replay. */
export interface SkillDeclaration {
  readonly name: string;
  readonly kind: SkillKind;
  /** The names of the arguments. A `talk` skill gets all the text between the brackets as one, commas included. */
  readonly parameters: readonly string[];
  /** How many of the last arguments may be left out. */
  readonly optionalParameters?: number;
  /** True if the arguments are coordinates instead of names. */
  readonly takesPoint?: boolean;
  /** One sentence, for prompts and tooltips. */
  readonly description: string;
  readonly words: SkillWords;
  /** The ticks that the skill takes apart from walking and turning: a number, or a key of the scenario's `costs`. */
  readonly cost?: number | "pickUp" | "putIn" | "open" | "changeState" | "wait";
  /** True if the skill walks to where it is needed, so that the agent need not Navigate there first. */
  readonly walks?: boolean;
  readonly effect?: SkillEffect;
  /** Whether the work is done at a faucet: always, or only for an object that has `needsWashing`. */
  readonly faucet?: "always" | "washing";
}

/** Whether a skill picks its object up. One that walks to place an object fetches it first. */
export const picksUp = (skill: SkillDeclaration | undefined): boolean =>
  skill?.kind === "pick" || (skill?.kind === "place" && skill.walks === true);

/** "PutDown" gives "put down". */
export const nameInWords = (name: string): string => name.replace(/\B[A-Z]/g, " $&").toLowerCase();
