// The commands on offer, and a form that builds any other.
import { type Signal, useSignal } from "@preact/signals";
import type { SkillUsage } from "../../server/live/recollection.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { CONTINUE, skillOf, WAIT } from "../live/intentions.js";
import { argumentsInWords, choicesFor, verbOf } from "../live/offers.js";
import type { Sitting } from "../live/sitting.js";
import { groupBy } from "../story/history.js";
import type { Told } from "../story/knowledge.js";
import { listed, percent } from "../story/words.js";
import { Icon, Tool } from "./bits.js";

export interface Draft {
  readonly skill: string;
  readonly args: readonly (string | undefined)[];
}

interface Props {
  seat: Sitting;
  draft: Signal<Draft | undefined>;
}

const DONE = "Done[]";
/** It is written only if the argument after it is. */
const isJoint = (parameter: string): boolean => parameter.startsWith("next_to");

function commandOf({ name, parameters }: SkillUsage, args: readonly string[]): string {
  const words = parameters.map((parameter, index) => (isJoint(parameter) ? args[index + 1] && "next_to" : args[index]));
  return `${name}[${words.filter(Boolean).join(", ")}]`;
}

function Composer({ seat, draft }: Props) {
  const { skills, observation } = seat.known.value!;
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
      onSubmit={(event) => {
        event.preventDefault();
        seat.ask([commandOf(skill, args)]);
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
        if (isJoint(parameter)) return <span key={key}>next to</span>;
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
      <Tool glyph="close" label="Close" onClick={close} />
      <p class="faint">{skill.description}</p>
    </form>
  );
}

/** What takes no argument. Done is final, so it asks twice. */
function Simple({ seat, draft, commands }: Props & { commands: readonly string[] }) {
  const isSure = useSignal(false);
  const { skills, observation } = seat.known.value!;
  const order = (command: string): void => {
    const isFirstAsking = command === DONE && !isSure.value;
    isSure.value = isFirstAsking;
    if (!isFirstAsking) seat.ask([command]);
  };
  const isUrged = (command: string): boolean =>
    command === CONTINUE || (command === "Deliver[]" && !observation.self.hands.includes(null));
  const button = (command: string) => (
    <button
      key={command}
      type="button"
      class={isUrged(command) || (command === DONE && isSure.value) ? "main" : "plain"}
      title={skills.find(({ name }) => name === skillOf(command))?.description}
      onClick={() => order(command)}
    >
      {command === DONE && isSure.value ? "Stop for good?" : verbOf(skillOf(command))}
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
          onClick={() => seat.ask([WAIT], { repeats: true })}
        >
          Wait for news
        </button>
      )}
      {skills.some(({ name, parameters }) => name !== "Talk" && parameters.length > 0) && (
        <button
          type="button"
          class="plain"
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

/** What the agent has seen or been told that bears on a command. */
function noteOn(seat: Sitting, skill: string, [subject, second]: string[]): string {
  const { mind } = seat.story.value!.parts[seat.seating.value!.seat]!;
  const { tick, rooms, objects } = seat.shownTurn.value!.observation;
  const { taken, reported } = mind.at(tick);
  const seen = skill === "Explore" && rooms.find(({ name }) => name === subject)?.seen;
  if (seen) return percent(seen);
  if (skill === "WalkTo") {
    const isThere = ({ position }: Told): boolean => position?.join() === `${subject},${second}`;
    return listed(reported.filter(isThere).map((told) => told.subject));
  }
  const lastSeen = objects.find(({ name }) => name === subject)?.tick ?? Infinity;
  const word = taken.find((told) => told.subject === subject && told.tick > lastSeen);
  return word ? `taken, says ${word.from}` : "";
}

function Chip({ seat, command }: { seat: Sitting; command: string }) {
  const story = seat.story.value!;
  const { skill, text } = parseCommand(command)!;
  const args = splitArguments(text);
  const note = noteOn(seat, skill, args);
  return (
    <button
      type="button"
      class={`plain ${story.wanted.has(args[0]!) ? "wanted" : ""}`}
      title={command}
      onClick={() => seat.ask([command])}
    >
      {story.objectIndex(args[0]!) >= 0 && <Icon of={args[0]} among={story} />}
      {argumentsInWords(command)}
      {note && <small class="faint">{note}</small>}
    </button>
  );
}

export function Commands({ seat, draft }: Props) {
  const { skills, observation } = seat.known.value!;
  const offered = seat.shownTurn.value?.options ?? [];
  // The open track offers nothing.
  const { doing } = seat.shownTurn.value?.observation ?? {};
  const basic = skills.flatMap(({ name, parameters }) => (parameters.length === 0 ? `${name}[]` : []));
  const options = [
    ...new Set(observation.briefing.goal ? offered : [...(doing ? [CONTINUE] : []), ...basic, ...offered]),
  ].filter((option) => skillOf(option) !== "Talk" && (option !== CONTINUE || seat.isAsked.value));
  const isSimple = (option: string): boolean => option.endsWith("[]");
  const isTravel = ([skill]: [string, string[]]): number => ["Explore", "Navigate", "WalkTo"].indexOf(skill);
  const groups = [
    ...groupBy(
      options.filter((option) => !isSimple(option)),
      skillOf,
    ),
  ].sort((a, b) => isTravel(a) - isTravel(b));
  return (
    <section class={`commands ${seat.isAsked.value ? "" : "early"}`} aria-label="Commands">
      <Simple seat={seat} draft={draft} commands={options.filter(isSimple)} />
      {draft.value && <Composer seat={seat} draft={draft} />}
      <dl>
        {groups.map(([skill, commands]) => (
          <div key={skill}>
            <dt title={skills.find(({ name }) => name === skill)?.description}>{verbOf(skill)}</dt>
            <dd class="chips">
              {commands.map((command) => (
                <Chip key={command} seat={seat} command={command} />
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
