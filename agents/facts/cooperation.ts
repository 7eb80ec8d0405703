// The facts about secrets, territories, loads, doors and budgets of talk. In a task with none of these they are 0 or false.
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { kindOf } from "../../sim/skills/registry.js";
import type { Access } from "../access.js";
import { jointWorkOf } from "../cooperation/options.js";
import { roomsNeededFor } from "../cooperation/reach.js";
import { untoldSecrets } from "../cooperation/secrets.js";
import { isUninformed } from "../cooperation/told-goals.js";
import { selects } from "../goals/household/steps.js";
import type { Situation } from "../situation.js";
import { subjectsOf } from "../talk/statements.js";
import { REQUEST_TICKS } from "../teamwork.js";
import type { ParsedOption } from "./option.js";
import { factsPer } from "./scopes.js";

const perOption = factsPer("option");
const perSubject = factsPer("subject");
const perMessage = factsPer("message");
const flag = (value: (option: ParsedOption, access: Access) => boolean) =>
  perOption.flag((option) => option.situation.access !== undefined && value(option, option.situation.access));
const amount = (value: (option: ParsedOption, access: Access) => number) =>
  perOption.amount((option) => (option.situation.access ? value(option, option.situation.access) : 0));

const roomsOf = ({ situation, skill, args }: ParsedOption): string[] => roomsNeededFor(situation, skill, args);

function handsOver({ situation, skill, args }: ParsedOption): boolean {
  const exchange = jointWorkOf(situation).handovers.get(args[0] ?? "");
  if (!exchange) return false;
  return skill === "Give"
    ? args[1] === exchange.receiver
    : kindOf(skill) === "place" && args[2] === FLOOR_PREFIX + exchange.room;
}

function saysSecret({ situation, statements }: ParsedOption): number {
  if (statements.length === 0 || !situation.access) return 0;
  const untold = untoldSecrets(situation).flatMap((each) =>
    "subjects" in each ? each.subjects : "subject" in each ? each.subject : [],
  );
  const telling = statements.filter(({ kind }) => kind === "goal" || kind === "link" || kind === "request");
  return telling.filter((statement) => subjectsOf(statement).some((name) => untold.includes(name))).length;
}

/** The subjects of the requests to meet, carry or hold a control that still stand. */
function awaitedAt({ memory, observation }: Situation): string[] {
  const { meeting, carryRequest, holdRequest } = memory.teamwork;
  const asked = [meeting, carryRequest, holdRequest].flatMap((each) =>
    each && observation.tick - each.tick < REQUEST_TICKS ? each.subject : [],
  );
  return [...asked, ...observation.partners.flatMap(({ bearing }) => bearing ?? [])];
}

export const COOPERATION_OF_THE_OPTION = {
  told: perSubject.flag(({ situation, subject, sighting }) =>
    situation.memory.teamwork.goals.some(({ proposition }) =>
      selects(proposition, { name: subject, class: sighting?.class ?? "" }),
    ),
  ),
  outsideTerritory: flag((option, access) => roomsOf(option).some((room) => !access.isInTerritory(room))),
  behindDoor: flag(
    (option, access) =>
      access.cooperation.doors.length > 0 &&
      roomsOf(option).some(
        (room) => access.isInTerritory(room) && (!access.canEnter(room) || access.doorBefore(room) !== undefined),
      ),
  ),
  heavy: perSubject.flag(({ situation, sighting }) => situation.access?.isTooHeavy(sighting?.mass) ?? false),
  handsOver: flag(handsOver),
  opensDoor: flag(({ skill, subject }, access) => {
    const control = skill === "Press" ? access.controlNamed(subject) : undefined;
    const door = access.doorNamed((control ? access.targetOf(control) : skill === "Open" ? subject : "") ?? "");
    return (
      door !== undefined && !access.viewOf(door).isOpen && (door.opensBy === "control") === (control !== undefined)
    );
  }),
  awaited: perSubject.flag(({ situation, subject }) => {
    const { access } = situation;
    if (!access) return false;
    const control = access.controlNamed(subject);
    return awaitedAt(situation).some((name) => name === subject || (control && name === access.targetOf(control)));
  }),
  saysSecret: perMessage.amount(saysSecret),
  asksSecret: perMessage.flag(({ statements }) =>
    statements.some((each) => each.kind === "question" && (each.topic === "goal" || each.topic === "link")),
  ),
};

export const COOPERATION_OF_THE_SITUATION = {
  secretsUntold: amount(({ situation }) => untoldSecrets(situation).length),
  uninformed: flag(({ situation }) => isUninformed(situation.observation, situation.memory)),
  talkSpent: amount(({ situation }, { cooperation: { talk } }) => {
    const { messages, characters } = situation.observation.talkLeft ?? {};
    const spent = (left?: number, budget?: number): number => (left === undefined ? 0 : budget ? 1 - left / budget : 1);
    return Math.max(spent(messages, talk.messages), spent(characters, talk.characters));
  }),
  bearing: flag(({ situation }) => situation.observation.self.bearing !== undefined),
  pressing: flag(({ situation }) => situation.observation.self.pressing !== undefined),
  partnerWaits: flag(({ situation }) => awaitedAt(situation).length > 0),
};
