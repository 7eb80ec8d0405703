// Records what is said about secrets, meetings, doors and loads.
import type { ControlBrief, Cooperation } from "../../sim/cooperation.js";
import { isMapUnknown, type Message, type Observation } from "../../sim/observation.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { goalEffectOf, kindOf } from "../../sim/skills/registry.js";
import { Access } from "../access.js";
import { oweReply } from "../asking.js";
import type { Memory } from "../memory.js";
import { FIXTURE_NOUNS } from "../talk/cooperative-words.js";
import { colourInName } from "../talk/listener.js";
import {
  classInName,
  type GoalStatement,
  type SpokenStatement,
  type Statement,
  subjectsOf,
} from "../talk/statements.js";
import type { Teamwork } from "../teamwork.js";
import { propositionKey } from "./goal-statements.js";
import { linkKey, listenersOf, mayBeMissed } from "./secrets.js";
import { conflicts, isAbout, noteGoals, propositionsIn, withToldGoals } from "./told-goals.js";

type Request = Extract<Statement, { kind: "request" }>;

/** The same for two statements that say the same thing, whatever time they give. */
export function sayingKey(statement: Statement | SpokenStatement): string {
  const detail = "skill" in statement ? statement.skill : "topic" in statement ? statement.topic : "";
  if (statement.kind === "found" && statement.isHearsay)
    return `heard ${statement.subject} ${statement.placement?.site}`;
  return [statement.kind, detail, ...subjectsOf(statement as Statement)].join(" ");
}

function addTo(lists: Map<string, string[]>, key: string, names: readonly string[]): void {
  lists.set(key, [...new Set([...(lists.get(key) ?? []), ...names])]);
}

/** Takes in one message's statements, the agent's own or a partner's. */
export class TeamworkListener {
  private readonly teamwork: Teamwork;
  private readonly cooperation: Cooperation;
  private readonly access: Access;
  private readonly isOwn: boolean;
  /** The objects that the message asks the agent to take, without a place that it could make out. */
  private readonly unplaced: string[] = [];
  /** The key of the last proposition in this message, which "then" refers to. */
  private lastKey: string | undefined = undefined;

  /** `isExact` if the message is in the built-in agents' own words. `observation` has no told goals. */
  constructor(
    private readonly memory: Memory,
    private readonly observation: Observation,
    private readonly message: Message,
    private readonly isExact: boolean,
  ) {
    this.teamwork = memory.teamwork;
    this.cooperation = observation.briefing.cooperation!;
    this.access = new Access(observation, this.cooperation, this.teamwork);
    this.isOwn = message.from === observation.self.name;
    if (!isExact) this.teamwork.freeSpeakers.add(message.from);
  }

  /** Returns true if the statement has been dealt with, and false if it also has its ordinary meaning. */
  take(statement: Statement): boolean {
    const { teamwork, message, isOwn } = this;
    if (isOwn) {
      const key = sayingKey(statement);
      teamwork.said.set(key, { tick: message.tick, times: (teamwork.said.get(key)?.times ?? 0) + 1 });
    }
    switch (statement.kind) {
      case "goal":
        this.takeGoal(statement);
        return true;
      case "link":
        this.noteKnown(linkKey(statement.subject));
        if (isOwn || !(this.access.controlNamed(statement.subject) ?? this.mayBeUnfound(statement.subject)))
          return true;
        teamwork.links.set(statement.subject, statement.target ?? null);
        if (this.wantsEcho || mayBeMissed(this.cooperation)) this.acknowledge([statement]);
        return true;
      case "meet":
        if (isOwn) return true;
        teamwork.meeting = { subject: statement.subject, tick: statement.tick ?? message.tick, isFirm: !this.isExact };
        if (!this.isExact) this.acknowledge([]);
        return true;
      case "request":
        return this.takeRequest(statement);
      case "claim":
      case "done":
        return this.takeDoorWork(statement);
      case "question":
        return !isOwn && this.isAnsweredAlready(statement.topic);
      case "agree":
        if (!isOwn) this.noteAnswered();
        return false;
      default:
        return false;
    }
  }

  /**
   * Makes sure that no goal is lost in silence. Of the objects that were `mentioned`, the agent asks about those that it has
   * no goal for. It says back its goal for those of which it understood nothing.
   */
  finish(statements: readonly Statement[], mentioned: readonly string[]): void {
    const { memory, teamwork, message } = this;
    if (!this.isFromInformant || statements.some(({ kind }) => kind === "confused")) return;
    // The answer to "Which do you mean?" has the message read again.
    if (statements.some((each) => each.kind === "unclear" && each.candidates.length > 1)) return;
    const subjects = [...new Set([...mentioned, ...this.unplaced])].filter((name) => {
      const about = statements.filter((each) => subjectsOf(each).includes(name));
      if (this.isInGoal(name))
        return about.length === 0 && teamwork.goals.some((told) => isAbout(told.proposition, name));
      if (this.unplaced.includes(name) || about.length === 0) return true;
      // A find or an offer may be a goal that was misread, or come with one that was missed. One question settles that.
      const isAsked = [...teamwork.said.keys()].some(
        (key) => key.startsWith("question goal") && key.includes(` ${name}`),
      );
      return !isAsked && about.every(({ kind }) => kind !== "cancel" && kind !== "absent" && kind !== "request");
    });
    if (subjects.length > 0) oweReply(memory.conversation, { kind: "unplaced", subjects }, message.tick);
  }

  /** Whether a name may be that of a door or a control which the agent has yet to find. */
  private mayBeUnfound(name: string): boolean {
    const isFixture = Object.hasOwn(FIXTURE_NOUNS, classInName(name));
    return isMapUnknown(this.observation.briefing) && isFixture && !this.access.doorNamed(name);
  }

  private get isFromInformant(): boolean {
    return this.cooperation.informants.includes(this.message.from);
  }

  /** A person or a model hears its words said back, so that it can put a misunderstanding right. */
  private get wantsEcho(): boolean {
    return this.teamwork.freeSpeakers.has(this.message.from);
  }

  private isInGoal(name: string): boolean {
    const { propositions = [] } = withToldGoals(this.observation, this.memory).briefing.goal ?? {};
    return propositions.some((proposition) => isAbout(proposition, name));
  }

  /** Whether a question about secrets crossed with the agent's own telling of them. */
  private isAnsweredAlready(topic: string): boolean {
    if (topic !== "goal" && topic !== "link") return false;
    return [...this.teamwork.said].some(([key, { tick }]) => tick === this.message.tick && key.startsWith(topic));
  }

  private acknowledge(taken: readonly SpokenStatement[]): void {
    oweReply(this.memory.conversation, { kind: "understood", echo: this.wantsEcho ? taken : [] }, this.message.tick);
  }

  /** Answers a request to move things with "I cannot pick things up", if that is so. Returns whether it is. */
  private declinesToCarry(): boolean {
    if (this.access.canMoveThings(this.observation.self.name)) return false;
    oweReply(this.memory.conversation, { kind: "question", topic: "carrying", subjects: [] }, this.message.tick);
    return true;
  }

  /** Notes who knows a secret, now that it has been said. */
  private noteKnown(key: string): void {
    const { teamwork, cooperation, message } = this;
    const listeners = listenersOf(cooperation, message.from);
    addTo(teamwork.informed, key, [message.from]);
    if (!mayBeMissed(cooperation)) addTo(teamwork.informed, key, listeners);
    else if (this.isOwn) addTo(teamwork.unconfirmed, key, listeners);
  }

  private noteAnswered(): void {
    const { informed, unconfirmed } = this.teamwork;
    for (const [key, names] of unconfirmed)
      if (names.includes(this.message.from)) addTo(informed, key, [this.message.from]);
  }

  private takeGoal(statement: GoalStatement): void {
    const { memory, observation, cooperation } = this;
    const { from, tick } = this.message;
    const propositions = propositionsIn(statement, observation);
    const after = statement.isAfterLast ? this.lastKey : undefined;
    for (const proposition of propositions) {
      this.lastKey = propositionKey(proposition);
      this.noteKnown(this.lastKey);
    }
    if (this.isOwn) return;
    // An agent that was briefed on the whole goal has nothing to learn of it.
    const fresh =
      cooperation.informants.length > 0 ? noteGoals(memory, observation, propositions, { from, tick, after }) : [];
    const keys = propositions.map(propositionKey);
    const isRestated = this.teamwork.goals.some(
      (told) => told.from === from && keys.includes(propositionKey(told.proposition)),
    );
    if (this.wantsEcho && (fresh.length > 0 || isRestated)) this.acknowledge([statement]);
    else if (mayBeMissed(cooperation)) this.acknowledge([]);
  }

  /** Offers and reports of holding a control or opening a door. */
  private takeDoorWork({ kind, skill, subjects }: Extract<Statement, { kind: "claim" | "done" }>): boolean {
    const { teamwork, access, message } = this;
    if (kind === "done" && !this.isOwn && !teamwork.meeting?.isFirm) teamwork.meeting = undefined;
    // A partner that has put something down is no longer behind the door, and may have no message left to say so.
    if (kind === "done" && !skill && !this.isOwn && this.observation.talkLeft) teamwork.holdRequest = undefined;
    // The agent sees where a load is put down, and a report's placement would have it on top of the furniture.
    if (skill === "Carry") return true;
    const control = skill === "Press" ? access.controlNamed(subjects[0] ?? "") : undefined;
    const door = access.doorNamed((control ? access.targetOf(control) : subjects[0]) ?? "");
    if (control && (door || access.targetOf(control) === undefined)) teamwork.holder = message.from;
    if (door && kind === "done" && (control || skill === "Open")) teamwork.opened.set(door.name, message.tick);
    return kind === "done" && (control ?? door) !== undefined;
  }

  /** A partner that knows the links would not ask for the wrong control, so its request tells which one opens the only held door. */
  private linkImpliedBy(control: ControlBrief): Statement | undefined {
    const { access, cooperation, message } = this;
    const [door, other] = cooperation.doors.filter(({ opensBy }) => opensBy === "control");
    if (!door || other || !cooperation.linkInformants.includes(message.from)) return undefined;
    const isOpen = access.targetOf(control) === undefined && access.controlsFor(door.name).includes(control);
    return isOpen ? { kind: "link", subject: control.name, target: door.name } : undefined;
  }

  private takeHoldRequest(subject: string, skill: string | undefined): void {
    const { teamwork, access, message, observation, cooperation } = this;
    const isHolding = skill !== "Release" && skill !== "Close";
    const control = access.controlNamed(subject);
    // Of several listeners, only the last that can reach the control answers, so that the others go on with their work.
    const listeners = listenersOf(cooperation, message.from);
    const canPress = (agent: string): boolean =>
      access.skillsOf(agent).includes("Press") && (!control || access.isInTerritory(control.room, agent));
    const asked = listeners.findLast(canPress) ?? listeners.at(-1);
    if (asked === observation.self.name) teamwork.holdRequest = isHolding ? { subject, tick: message.tick } : undefined;
    const link = control && isHolding && !this.isOwn ? this.linkImpliedBy(control) : undefined;
    if (link) this.take(link);
    if (asked === observation.self.name && !this.isExact) this.acknowledge([]);
    const isForDoor =
      !control || access.targetOf(control) === undefined || access.doorNamed(access.targetOf(control) ?? "");
    if (isHolding && isForDoor && asked) teamwork.holder = asked;
  }

  /** A partner that wants an object brought to it. The agent takes that as a goal: the object in one of the partner's rooms. */
  private takeFetchRequest({ subjects }: Request): boolean {
    const { memory, observation, access } = this;
    const { from, tick } = this.message;
    const [room = observation.partners.find(({ name }) => name === from)?.room] = access.cooperation.agents.some(
      ({ territory }) => territory,
    )
      ? access.exchangeRooms(observation.self.name, from)
      : [];
    if (this.declinesToCarry()) return true;
    if (room === undefined) return false;
    const wanted = propositionsIn({ kind: "goal", subjects, room }, observation);
    noteGoals(memory, observation, wanted, { from, tick, isErrand: true });
    this.acknowledge([{ kind: "claim", subjects, skill: "Give" }]);
    return true;
  }

  private takeRequest(request: Request): boolean {
    const { teamwork, access, observation, message } = this;
    const { subjects, skill } = request;
    const [subject = ""] = subjects;
    const isHeldDoor = access.doorNamed(subject)?.opensBy === "control";
    if (access.controlNamed(subject) || isHeldDoor || this.mayBeUnfound(subject) || skill === "Release") {
      this.takeHoldRequest(subject, skill);
      if (this.isOwn) this.memory.conversation.lastRequest = subjects;
      return true;
    }
    if (skill === "Give") return this.isOwn || this.takeFetchRequest(request);
    const isLoad =
      skill === "Carry" || observation.objects.some(({ name, mass }) => name === subject && access.isTooHeavy(mass));
    if (isLoad && !this.isOwn) teamwork.carryRequest = { subject, tick: message.tick };
    const goal = this.goalIn(request, isLoad);
    if (goal) this.takeGoal(goal);
    else if (isLoad && !this.isOwn && !this.isExact) this.acknowledge([]);
    if (goal && !skill && !isLoad && !this.isOwn) this.declinesToCarry();
    // In "get the mug and put it on the desk", the place is yet to come.
    const isUnplaced = (name: string): boolean => colourInName(name) !== undefined && !this.isInGoal(name);
    if (!goal && !skill && !isLoad && this.isFromInformant && subjects.every(isUnplaced)) {
      this.unplaced.push(...subjects);
      return true;
    }
    // The agent's own request is also remembered as asked, so that it is not made again.
    return !this.isOwn && (goal !== undefined || isLoad);
  }

  /** The goal that a request amounts to. A partner that knows a secret will often tell it as an order. */
  private goalIn({ subjects, skill, placement, room }: Request, isLoad: boolean): GoalStatement | undefined {
    const { observation, cooperation, teamwork, access, message } = this;
    const want = goalEffectOf(skill)
      ? { skill }
      : placement
        ? isLoad && !placement.site.startsWith("floor")
          ? { beside: placement.site }
          : { placement }
        : room && kindOf(skill) !== "search" && { room };
    if (!want) return undefined;
    const goal: GoalStatement = { kind: "goal", subjects, ...want };
    if (this.isOwn) return goal;
    const propositions = propositionsIn(goal, observation);
    const own = observation.briefing.goal?.propositions ?? [];
    if (cooperation.informants.length === 0 || propositions.some((each) => own.some((other) => conflicts(each, other))))
      return undefined;
    const roomOf = (site = ""): string => observation.furniture.find(({ name }) => name === site)?.room ?? site;
    const isToFurniture = placement !== undefined && !placement.site.startsWith(FLOOR_PREFIX);
    // A request to bring an object to a room or a floor is a step towards the furniture that it was said to belong on.
    const isStep = teamwork.goals.some(
      ({ proposition }) =>
        !isToFurniture &&
        ["is_on_top", "is_inside"].includes(proposition.predicate) &&
        propositions.some((each) => conflicts(each, proposition)),
    );
    // If the agent cannot finish a goal that it was told, a request for the same object is about handing it over.
    const isHandover = teamwork.goals.some(
      ({ proposition, isErrand }) =>
        !isErrand &&
        propositions.some((each) => conflicts(each, proposition)) &&
        !access.canEnter(roomOf(proposition.targets[0])) &&
        access
          .exchangeRooms(observation.self.name, message.from)
          .includes(room ?? roomOf(placement?.site).replace(/^floor_/, "")),
    );
    return isStep || isHandover ? undefined : goal;
  }
}
