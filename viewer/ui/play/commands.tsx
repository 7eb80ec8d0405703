// Buttons for the commands on offer, and a form that builds any other command.

import { type Signal, useSignal } from "@preact/signals";
import { MOVE_SKILLS } from "../../../sim/scenario/moves.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import type { SkillDeclaration } from "../../../sim/skills/declaration.js";
import { kindOf } from "../../../sim/skills/registry.js";
import { groupBy } from "../../common/lookup.js";
import { listed, percent } from "../../common/text.js";
import { argumentsInWords, choicesFor, mayEnter, verbOf } from "../../live/actions.js";
import { CONTINUE, skillOf, WAIT } from "../../live/command-queue.js";
import { withFaucet } from "../../live/faucets.js";
import type { PlayerSession } from "../../live/player-session.js";
import type { HeardStatement } from "../../replay/belief-history.js";
import { believedGoalNames } from "../../replay/secrets.js";
import { Icon, IconButton } from "../components/widgets.js";

export interface CommandDraft {
  readonly skill: string;
  readonly args: readonly (string | undefined)[];
}

interface CommandsProps {
  session: PlayerSession;
  draft: Signal<CommandDraft | undefined>;
}

const DONE = "Done[]";
/** Whether a parameter is the keyword `next_to`, which is written only if a reference object follows it. */
const isNextToKeyword = (parameter: string): boolean => parameter.startsWith("next_to");

function commandOf({ name, parameters }: SkillDeclaration, args: readonly string[]): string {
  const words = parameters.map((parameter, index) =>
    isNextToKeyword(parameter) ? args[index + 1] && "next_to" : args[index],
  );
  return `${name}[${words.filter(Boolean).join(", ")}]`;
}

function CommandForm({ session, draft }: CommandsProps) {
  const { skills, observation } = session.known.value!;
  const usable = skills.filter(({ name, parameters }) => name !== "Talk" && parameters.length > 0);
  const skill = usable.find(({ name }) => name === draft.value!.skill) ?? usable[0]!;
  const required = skill.parameters.length - (skill.optionalParameters ?? 0);
  const choices = skill.parameters.map((parameter) => choicesFor(skill, parameter, observation));
  const args = choices.map((names, index) => draft.value!.args[index] ?? (index < required ? names?.[0] : "") ?? "");
  const change = (index: number) => ({
    "aria-label": skill.parameters[index],
    value: args[index],
    required: index < required,
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      draft.value = { skill: skill.name, args: args.with(index, currentTarget.value) };
    },
  });
  const close = (): void => {
    draft.value = undefined;
  };
  return (
    <form
      class="composer"
      aria-label="Any command"
      data-focus-fallback=".any-command"
      onSubmit={(event) => {
        event.preventDefault();
        session.enqueue([commandOf(skill, args)]);
        close();
      }}
    >
      <select
        class="field"
        aria-label="Skill"
        value={skill.name}
        onInput={({ currentTarget }) => {
          draft.value = { skill: currentTarget.value, args: [] };
        }}
      >
        {usable.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {skill.parameters.map((parameter, index) => {
        const key = skill.name + parameter;
        if (isNextToKeyword(parameter)) return <span key={key}>next to</span>;
        if (!choices[index]) return <input key={key} class="field" placeholder={parameter} {...change(index)} />;
        return (
          <select key={key} class="field" {...change(index)}>
            {index >= required && <option value="">nothing</option>}
            {choices[index].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        );
      })}
      <button type="submit" class="main">
        Do it
      </button>
      <IconButton glyph="close" label="Close" onClick={close} />
      <p class="faint">{skill.description}</p>
    </form>
  );
}

/** Buttons for the commands without arguments. Done cannot be taken back, so it asks for confirmation. */
function BasicCommands({ session, draft, commands }: CommandsProps & { commands: readonly string[] }) {
  // The question lapses once any other command is given.
  const askedAfter = useSignal<number | undefined>(undefined);
  const isAsking = askedAfter.value === session.given.value.length;
  const { skills, observation } = session.known.value!;
  const order = (command: string): void => {
    const isFirstAsking = command === DONE && !isAsking;
    askedAfter.value = isFirstAsking ? session.given.value.length : undefined;
    if (!isFirstAsking) session.enqueue([command]);
  };
  const isSuggested = (command: string): boolean =>
    command === CONTINUE || (command === "Deliver[]" && !observation.self.hands.includes(null));
  const button = (command: string) => (
    <button
      key={command}
      type="button"
      class={isSuggested(command) || (command === DONE && isAsking) ? "main" : "plain"}
      title={skills.find(({ name }) => name === skillOf(command))?.description}
      data-repeats={MOVE_SKILLS.includes(skillOf(command)) || undefined}
      onClick={() => order(command)}
    >
      {command === DONE && isAsking ? "Stop for good?" : verbOf(skillOf(command), skills)}
    </button>
  );
  return (
    <div class="chips simple">
      {commands.filter((command) => command !== DONE).map(button)}
      {commands.includes(WAIT) && observation.briefing.limits.decisions === undefined && (
        <button
          type="button"
          class="plain"
          title="Until you hear or see something"
          onClick={() => session.enqueue([WAIT], { repeats: true })}
        >
          Wait for news
        </button>
      )}
      {skills.some(({ name, parameters }) => name !== "Talk" && parameters.length > 0) && (
        <button
          type="button"
          class="plain any-command"
          onClick={() => {
            draft.value = draft.value ? undefined : { skill: "Rearrange", args: [] };
          }}
        >
          Any command…
        </button>
      )}
      {commands.includes(DONE) && button(DONE)}
    </div>
  );
}

/** A hint for a command's button, such as how much of the room was seen or who took the object. */
function noteOn(session: PlayerSession, skill: string, [subject, second, site]: readonly string[]): string {
  const { beliefs } = session.timeline.value!.agents[session.seating.value!.seat]!;
  const { observation } = session.shownTurn.value!;
  const { tick, rooms, objects } = observation;
  const room = session.timeline.value!.furnitureNamed(site)?.room;
  if (skill === "Rearrange" && room && !mayEnter(observation, room)) return "outside your rooms";
  const { taken, reported } = beliefs.at(tick);
  const seen = skill === "Explore" && rooms.find(({ name }) => name === subject)?.seen;
  if (seen) return percent(seen);
  if (skill === "WalkTo") {
    const isThere = ({ position }: HeardStatement): boolean => position?.join() === `${subject},${second}`;
    return listed(reported.filter(isThere).map((told) => told.subject));
  }
  const lastSeen = objects.find(({ name }) => name === subject)?.tick ?? Infinity;
  const word = taken.find((told) => told.subject === subject && told.tick > lastSeen);
  return word ? `taken, says ${word.from}` : "";
}

function Chip({ session, command }: { session: PlayerSession; command: string }) {
  const timeline = session.timeline.value!;
  const { skill, text } = parseCommand(command)!;
  const args = splitArguments(text);
  // The load is named once, in the heading of its group.
  const isCarry = kindOf(skill) === "carry";
  const subject = args[isCarry ? 1 : 0]!;
  const { commands, need } = withFaucet([command], session.known.value!);
  const wanted = believedGoalNames(timeline, session.seating.value!.seat, session.shownTurn.value!.observation.tick);
  const note = need ?? noteOn(session, skill, args);
  return (
    <button
      type="button"
      class={`plain ${wanted.has(subject) ? "wanted" : ""}`}
      title={command}
      disabled={commands.length === 0}
      onClick={() => session.enqueue(commands)}
    >
      {timeline.objectIndex(subject) >= 0 && <Icon of={subject} among={timeline} />}
      {isCarry ? subject : argumentsInWords(command)}
      {note && <small class="faint">{note}</small>}
    </button>
  );
}

export function Commands({ session, draft }: CommandsProps) {
  const { skills, observation } = session.known.value!;
  const whyOff = session.whyOff.value;
  const offered = session.shownTurn.value?.options ?? [];
  // The open track gives no options, so the commands without arguments are listed from the agent's skills.
  const { doing } = session.shownTurn.value?.observation ?? {};
  const basic = skills.flatMap(({ name, parameters }) => (parameters.length === 0 ? `${name}[]` : []));
  // Grasp and Pick have the same label, and Grasp does all that Pick does.
  const isRedundant = (option: string): boolean =>
    skillOf(option) === "Pick" && offered.includes(option.replace("Pick", "Grasp"));
  const options = [
    ...new Set(observation.briefing.goal ? offered : [...(doing ? [CONTINUE] : []), ...basic, ...offered]),
  ].filter((option) => skillOf(option) !== "Talk" && (option !== CONTINUE || session.isAsked.value));
  const isSimple = (option: string): boolean => option.endsWith("[]");
  // Work on things is listed first, then searching, then walking.
  const rank = ([, [first]]: [string, string[]]): number => ["search", "move"].indexOf(kindOf(skillOf(first)) ?? "");
  const headingOf = (option: string): string => {
    const { skill, text } = parseCommand(option)!;
    return verbOf(skill, skills) + (kindOf(skill) === "carry" ? ` ${splitArguments(text)[0]} to` : "");
  };
  const groups = [
    ...groupBy(
      options.filter((option) => !isSimple(option) && !isRedundant(option)),
      headingOf,
    ),
  ].sort((a, b) => rank(a) - rank(b));
  return (
    <section class={`commands ${session.isAsked.value ? "" : "early"}`} aria-label="Commands" tabIndex={-1}>
      {whyOff && <p class="why-off">{whyOff}</p>}
      <fieldset disabled={whyOff !== undefined}>
        <BasicCommands session={session} draft={draft} commands={options.filter(isSimple)} />
        {draft.value && <CommandForm session={session} draft={draft} />}
        <dl>
          {groups.map(([heading, commands]) => (
            <div key={heading}>
              <dt title={skills.find(({ name }) => name === skillOf(commands[0]))?.description}>{heading}</dt>
              <dd class="chips">
                {commands.map((command) => (
                  <Chip key={command} session={session} command={command} />
                ))}
              </dd>
            </div>
          ))}
        </dl>
      </fieldset>
    </section>
  );
}
