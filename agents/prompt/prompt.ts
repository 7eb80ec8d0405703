import { fill, heavySkillText, type Variable } from "../harness/templates.js";
import { heardPlacesIn } from "../hearsay.js";
import type { Decision } from "../policy.js";
import { maskFor, withholdsSightings, withoutSightings } from "../vision/withholding.js";
import { commandLines } from "./commands.js";
import { type Knowledge, knowledgeOf, type Line } from "./knowledge.js";
import { emptyNotes, noteLines, showsNotes, updateNotes } from "./notes.js";
import { abilityLines, formatOf, hintLines, replyFormOf, toolLine, toolsOf } from "./rules.js";
import { surroundingLines } from "./surroundings.js";
import { estimateTokens, MESSAGE_TOKENS } from "./tokens.js";
import { furnitureWords, quoted, roomName, roomWords, seconds, statusLines, teammateLine } from "./words.js";

/** A decision as text for a language model. */
export interface Prompt {
  readonly system: string;
  readonly user: string;
  /** The options shown, in the order of their numbers. Empty if the harness shows none. */
  readonly menu: readonly string[];
  /** Under a harness with a camera: the picture that goes with `user`, as a PNG in a data URL. */
  readonly image?: string;
}

export interface PromptOptions {
  /** The templates that follow the situation. By default, the harness's question. */
  readonly templates?: readonly string[];
  /** A drafted message, to add to the menu as a Talk option. */
  readonly draft?: string;
  readonly thoughts?: string;
  /** Whether the request offers the skills as functions. Otherwise a reply in text is asked for, whatever the harness says. */
  readonly usesTools?: boolean;
  /** The most tokens in the prompt. By default, the harness's `memory.tokens`. */
  readonly tokens?: number;
}

type Values = Record<Variable, string>;
type GrowingParts = "rooms" | "furniture" | "notes" | "objects" | "hearsay" | "dialogue" | "history" | "options";

function fixedValues(decision: Decision, usesTools = false): Omit<Values, GrowingParts | "thoughts" | "replyForm"> {
  const { observation, harness, seat, team = [] } = decision;
  const { self, briefing } = observation;
  const tools = toolsOf(decision);
  const { decisions } = briefing.limits;
  return {
    name: self.name,
    partners: briefing.team.filter((name) => name !== self.name).join(", "),
    canTalk: tools.some(({ name }) => name === "Talk") ? "yes" : "",
    instruction: briefing.instruction,
    skills: tools.map(toolLine).join("\n"),
    commands: commandLines(tools, briefing).join("\n"),
    skillNames: tools.map(({ name }) => name).join(", "),
    abilities: abilityLines(decision).join("\n"),
    laws: harness.laws.map(({ text }, index) => `Law ${index + 1}: ${text}`).join("\n"),
    format: formatOf(harness, usesTools),
    toolCalls: usesTools ? "yes" : "",
    time: seconds(observation.tick),
    surroundings: surroundingLines(decision).join("\n"),
    unsearched: observation.rooms
      .flatMap(({ name, seen }) => (seen < 1 && decision.situation.access?.isInTerritory(name) !== false ? name : []))
      .join(", "),
    status: statusLines(observation, decisions && decisions - seat.commands),
    team: team.map(({ observation: theirs, command, history }) => teammateLine(theirs, command, history)).join("\n"),
    plan: seat.planning?.plan ? quoted(seat.planning.plan) : "",
    hints: hintLines(decision).join("\n"),
  };
}

interface Lines extends Knowledge {
  /** The furniture without its states, ranked without regard to distance, so that the list is the same at every turn. */
  readonly fixtures: Knowledge["furniture"];
  readonly notes: readonly Line[];
}

function linesOf(decision: Decision, menu: readonly string[]): Lines {
  const { observation, harness, seat } = decision;
  const known = knowledgeOf(decision, menu);
  const fixtures = observation.furniture.map((piece, index) => ({
    room: piece.room,
    text: furnitureWords({ ...piece, states: undefined }),
    worth: Math.floor(known.furniture[index]!.worth),
  }));
  // A seat that played under another harness has kept no notes, so they begin with this observation.
  const notes = showsNotes(harness)
    ? noteLines(seat.notes ?? updateNotes(emptyNotes(), observation, harness, heardPlacesIn(seat.memory, observation)))
    : [];
  return { ...known, fixtures, notes };
}

const textsFrom = (lines: readonly Line[], least: number): string[] =>
  lines.filter(({ worth }) => worth >= least).map(({ text }) => text);

/** The template values for the growing parts, keeping only lines whose worth is at least `least`. */
function growingValues(decision: Decision, known: Lines, least: number): Pick<Values, GrowingParts> {
  const { situation, observation, harness } = decision;
  const counted = (lines: readonly Line[], bullet = ""): string[] => {
    const shown = textsFrom(lines, least);
    return shown.length < lines.length ? [...shown, `${bullet}${lines.length - shown.length} not shown`] : shown;
  };
  const roomLine = (label: string, name: string, pieces: Knowledge["furniture"], separator: string): string => {
    const furniture = counted(pieces.filter(({ room }) => room === name)).join(separator);
    return `- ${label}${furniture && `: ${furniture}`}`;
  };
  const rooms = observation.rooms.map((room, index) => {
    const metres = index === situation.room ? undefined : situation.distanceTo(situation.plan.centres[index]!, index);
    return roomLine(roomWords(room, metres), room.name, known.furniture, ", ");
  });
  // A constrained reply copies an option, so numbers would only cost tokens.
  const bullet = (index: number): string => (harness.prompt.constrained ? "" : `${index + 1}. `);
  return {
    rooms: rooms.join("\n"),
    furniture: observation.rooms.map((room) => roomLine(roomName(room), room.name, known.fixtures, " ")).join("\n"),
    notes: counted(known.notes).join("\n") || "None yet.",
    objects: counted(known.objects, "- ").join("\n") || "None yet.",
    hearsay: textsFrom(known.hearsay, least).join("\n"),
    dialogue: textsFrom(known.dialogue, least).join("\n"),
    history: textsFrom(known.history, least).join("\n"),
    options: textsFrom(known.options, least)
      .map((option, index) => bullet(index) + option)
      .join("\n"),
  };
}

/** What the model is told of its picture. Empty if it has none. */
function pictureText(decision: Decision): string {
  const { marks } = decision;
  if (!marks) return "";
  const isNamed = !withholdsSightings(decision);
  const listed = marks.map(({ name, number }) => (isNamed ? `#${number} ${name}` : `#${number}`)).join(", ");
  return [
    `The picture is what you see now. ${listed ? `Its numbered marks: ${listed}.` : "Nothing in it has a mark."}`,
    `A thing keeps its number. In a command or a message, ${isNamed ? "you can " : ""}name it by # and that number.`,
  ].join("\n");
}

/** The values that stand in for lists of what the agent has seen, if the harness withholds them. */
const WITHHELD = { objects: "See the picture.", furniture: "", hearsay: "" };
/** The variables that remain then, and may still have the name of something seen. */
const WITH_NAMES: readonly Variable[] = ["notes", "dialogue", "history", "status", "team", "plan", "thoughts"];

export function tokensOf({ system, user }: Prompt): number {
  return estimateTokens(system) + estimateTokens(user) + 2 * MESSAGE_TOKENS;
}

/** Builds a prompt within a token budget. If even the shortest prompt is over the budget, that one is returned. */
export function wordDecision(full: Decision, promptOptions: PromptOptions): Prompt {
  const isWithheld = withholdsSightings(full);
  const decision = isWithheld ? withoutSightings(full) : full;
  const mask = maskFor(full);
  const picture = full.marks ? [pictureText(full)] : [];
  const { prompt, memory, deliberation } = decision.harness;
  const { templates = [prompt.question], draft, thoughts = "", tokens = memory.tokens, usesTools } = promptOptions;
  const menu = prompt.menu ? [...new Set([...decision.options, ...(draft ? [draft] : [])])] : [];
  const known = linesOf(decision, menu);
  // A plan or a draft is asked for in words, so the form of a command would contradict its question.
  const replyForm = templates.includes(prompt.question) ? replyFormOf(decision.harness, usesTools) : "";
  const fixed = { ...fixedValues(decision, usesTools), thoughts, replyForm };
  const skill = deliberation.thinkers > 1 && deliberation.by === "text" ? [heavySkillText(deliberation.thinkers)] : [];
  const withLeast = (least: number): Prompt => {
    const values = { ...fixed, ...growingValues(decision, known, least), ...(isWithheld && WITHHELD) };
    if (isWithheld) for (const name of WITH_NAMES) values[name] = mask(values[name]);
    const [situation, ...questions] = [prompt.situation, ...templates].map((template) => fill(template, values));
    return {
      system: [fill(prompt.system, values), ...skill].join("\n\n"),
      user: [situation, ...picture, ...questions].join("\n\n"),
      menu: textsFrom(known.options, least),
    };
  };
  const whole = withLeast(0);
  if (tokensOf(whole) <= tokens) return whole;
  const worths = Object.values(known).flatMap((lines: readonly Line[]) => lines.map(({ worth }) => worth));
  const cuts = [...new Set([...worths, Infinity])].sort((a, b) => a - b);
  let [low, high] = [0, cuts.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tokensOf(withLeast(cuts[middle]!)) <= tokens) high = middle;
    else low = middle + 1;
  }
  return withLeast(cuts[low]!);
}

/** What a language model in this seat would be asked, under the seat's harness. */
export function promptFor(decision: Decision): Prompt {
  const prompt = wordDecision(decision, {});
  return decision.image ? { ...prompt, image: decision.image() } : prompt;
}
