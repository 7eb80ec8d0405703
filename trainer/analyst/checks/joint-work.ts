// Checks for work that takes two: handing an object over, bearing a load and holding a door.
import { listenerFor } from "../../../agents/talk/listener.js";
import { understand } from "../../../agents/talk/understand.js";
import type { Door, Scenario, SceneAgent } from "../../../sim/scenario/schema.js";
import { splitArguments } from "../../../sim/skills/command.js";
import { finishersOf, MOVES, mayEnter, needsBearers, objectsOf, roomOf, roomOfAgent, roomsBehind } from "../places.js";
import { hasName, learnedAt, refersTo } from "../secrets.js";
import { checkerOf, type EventOfType, type IndexedDecision, type TraceIndex } from "../trace-index.js";
import { isUnmet } from "./goal.js";

/** A partner may take this long to finish what it is doing and walk over. */
const PATIENCE_TICKS = 900;
/** An agent that waits at a door is through it within this long of its opening. */
const PASSING_TICKS = 60;
/** The skills through which an agent keeps its hold on a load or a control. */
const KEEPS_HOLD = ["Talk", "Wait", "Done"];

/** A time for which an agent needed a partner at a load, or at a door that a control holds open. */
interface WaitForHelp {
  /** The waiting agent's decision with which it began. */
  readonly act: IndexedDecision;
  readonly subject: string;
  readonly control?: string;
  readonly from: number;
  readonly until: number;
  /** Help never came, and the episode failed. */
  readonly isInVain: boolean;
  /** The waiting agent spoke of the load, door or control. */
  readonly isAnnounced: boolean;
  /** The partners that could have helped, each with its first decision that passed over the wait although it knew of it. */
  readonly helpers: readonly { readonly agent: string; readonly noticed?: IndexedDecision }[];
}

type WaitStart = Pick<WaitForHelp, "act" | "subject" | "control" | "from">;

const controlsOf = ({ controls = [] }: Scenario, door: string) => controls.filter(({ target }) => target === door);

function isOpenAt(indexed: TraceIndex, door: string, tick: number): boolean {
  return indexed.events("door").findLast((event) => event.door === door && event.tick <= tick)?.isOpen ?? false;
}

const wasStoppedBy = ({ result }: IndexedDecision, door: string): boolean =>
  result !== undefined && ["door_closed", "needs_control"].includes(result.code) && hasName(result.feedback, door);

function requestsIn({ replay }: TraceIndex, text: string) {
  return understand(text, listenerFor(replay.scenario)).filter((statement) => statement.kind === "request");
}

/** The decisions that show an agent to need a door: it was stopped by it, walked up to it, or asked for it. */
function doorWaitStarts(indexed: TraceIndex, { name }: Door): WaitStart[] {
  const controls = controlsOf(indexed.replay.scenario, name).map((control) => control.name);
  const asks = ({ skill, text }: IndexedDecision): boolean =>
    skill === "Talk" &&
    requestsIn(indexed, text).some(
      (request) =>
        !["Release", "Close"].includes(request.skill ?? "") &&
        request.subjects.some((subject) => subject === name || controls.includes(subject)),
    );
  return indexed.acts.flatMap((act) => {
    const { result, command } = act;
    const isAtDoor =
      wasStoppedBy(act, name) || (result?.status === "done" && (command === `Navigate[${name}]` || asks(act)));
    if (!isAtDoor || isOpenAt(indexed, name, result!.tick)) return [];
    return { act, subject: name, control: controls[0], from: result!.tick };
  });
}

function loadWaitStarts(indexed: TraceIndex): WaitStart[] {
  return indexed.events("grip").flatMap(({ agent, object, isHolding, tick }) => {
    const act = indexed.actsOf(agent).findLast((each) => each.skill === "Carry" && each.tick <= tick);
    return isHolding && act ? { act, subject: object, from: tick } : [];
  });
}

function completed(indexed: TraceIndex, start: WaitStart): WaitForHelp {
  const { act, subject, control, from } = start;
  const { scenario, result } = indexed.replay;
  const help = control
    ? indexed.events("door").find(({ door, isOpen, tick }) => door === subject && isOpen && tick >= from)
    : indexed.events("lift").find(({ object, tick }) => object === subject && tick >= from);
  const until = help?.tick ?? result.ticks;
  const canHelp = (agent: SceneAgent): boolean =>
    control
      ? agent.skills.includes("Press") &&
        controlsOf(scenario, subject).some(
          ({ name, room }) => mayEnter(agent, room) && learnedAt(indexed, agent.name, name) < until,
        )
      : agent.skills.includes("Carry") &&
        mayEnter(agent, roomOf(indexed.replay, subject, from)) &&
        // A partner that took hold did come, whatever went wrong after that.
        (help !== undefined ||
          !indexed
            .events("grip")
            .some(
              (grip) => grip.agent === agent.name && grip.object === subject && grip.tick >= from - PATIENCE_TICKS,
            ));
  const isAbout = (text: string): boolean => refersTo(text, subject) || refersTo(text, control ?? subject);
  const calls = indexed
    .events("message")
    .filter(({ agent, tick }) => agent === act.agent && tick >= from - PATIENCE_TICKS && tick < until);
  const helpers = scenario.agents
    .filter((agent) => agent.name !== act.agent && canHelp(agent))
    .map(({ name }) => {
      const calledAt = calls.find(({ text, heardBy }) => heardBy.includes(name) && isAbout(text))?.tick ?? Infinity;
      const noticed = indexed.actsOf(name).find((other) => {
        const isAware = other.tick >= calledAt || indexed.fact(other, "partnerWaits");
        const isHelping = other.skill === "Talk" || [subject, control].includes(other.subject);
        return other.tick >= from && other.tick < until && isAware && !isHelping;
      });
      return { agent: name, noticed };
    });
  // Help may still have been on its way when time ran out.
  const isInVain = !help && !result.success && (result.reason !== "deadline" || until - from > PATIENCE_TICKS);
  return { ...start, until, isInVain, isAnnounced: calls.some(({ text, said }) => isAbout(said ?? text)), helpers };
}

/** Every wait for help. One that the agent breaks off and takes up again counts once. Give it to `TraceIndex.once`. */
export function waitsOf(indexed: TraceIndex): WaitForHelp[] {
  const doors = indexed.replay.scenario.doors?.filter(({ opensBy }) => opensBy === "control") ?? [];
  const waits: WaitForHelp[] = [];
  for (const start of [...loadWaitStarts(indexed), ...doors.flatMap((door) => doorWaitStarts(indexed, door))]) {
    const isResumed = waits.some(
      ({ act, subject, until }) => act.agent === start.act.agent && subject === start.subject && start.from <= until,
    );
    if (!isResumed) waits.push(completed(indexed, start));
  }
  return waits;
}

const placeOf = ({ text }: IndexedDecision): string | undefined => splitArguments(text)[1];

/** Of two bearers that named different places, the one whose place does not fit the goal is blamed, or else the later. */
function disagreements(indexed: TraceIndex): [IndexedDecision, string][] {
  const carries = indexed.acts.filter(({ skill, isContinue }) => skill === "Carry" && !isContinue);
  return indexed.acts.flatMap((failed): [IndexedDecision, string][] => {
    if (failed.result?.code !== "disagreed") return [];
    const before = carries.filter(({ subject, tick }) => subject === failed.subject && tick < failed.result!.tick);
    const own = before.findLast(({ agent }) => agent === failed.agent);
    const other = before.findLast((act) => act.agent !== failed.agent && placeOf(act) !== placeOf(failed));
    if (!own || !other) return [];
    const [right, wrong] = [own, other].sort(
      (a, b) => indexed.fact(b, "fitsGoal") - indexed.fact(a, "fitsGoal") || a.step - b.step,
    ) as [IndexedDecision, IndexedDecision];
    const evidence = `${wrong.agent} named ${placeOf(wrong)} as the place for ${wrong.subject}, while ${right.agent} named ${placeOf(right)}, so it was not carried.`;
    return [[wrong, evidence]];
  });
}

export const leftWaiting = checkerOf((indexed) => {
  const blamed = new Map<IndexedDecision, string>();
  for (const { act, subject, from, until, isInVain, helpers } of indexed.once(waitsOf)) {
    for (const { agent, noticed } of helpers) {
      if (!noticed || noticed.skill === "Done" || !(isInVain || until - noticed.tick > PATIENCE_TICKS)) continue;
      const outcome = isInVain ? "never helped" : `did not help until tick ${until}`;
      blamed.set(noticed, `${act.agent} needed help at ${subject} from tick ${from}. ${agent} knew, and ${outcome}.`);
    }
  }
  return new Map([...blamed, ...disagreements(indexed)]);
});

/** The objects of unmet parts of the goal that had to cross a border, and never reached an agent that could finish with them. */
function strandedObjects(indexed: TraceIndex): { object: string; proposition: number; finisher: string }[] {
  const { replay } = indexed;
  const { scenario, result } = replay;
  if (result.success || !scenario.agents.some(({ territory }) => territory)) return [];
  return scenario.goal.propositions.flatMap((part, proposition) => {
    if (!MOVES.includes(part.predicate) || needsBearers(scenario, part) || !isUnmet(indexed, proposition)) return [];
    const finishers = finishersOf(replay, part);
    const hasArrived = (object: string): boolean =>
      finishers.some(
        (agent) =>
          mayEnter(agent, roomOf(replay, object, result.ticks)) ||
          indexed.events("pick_up").some((event) => event.object === object && event.agent === agent.name) ||
          indexed.events("give").some((event) => event.object === object && event.to === agent.name),
      );
    const stranded = finishers.length > 0 ? objectsOf(part).filter((object) => !hasArrived(object)) : [];
    return stranded.map((object) => ({ object, proposition, finisher: finishers[0]!.name }));
  });
}

export const missedHandover = checkerOf((indexed) => {
  const { replay } = indexed;
  const blamed = new Map<IndexedDecision, string>();
  for (const { object, proposition, finisher } of strandedObjects(indexed)) {
    const room = roomOf(replay, object, replay.result.ticks);
    for (const agent of replay.scenario.agents) {
      const { name } = agent;
      const since = learnedAt(indexed, name, proposition);
      const isShutOut = indexed.once(waitsOf).some(({ act, isInVain }) => act.agent === name && isInVain);
      if (since === Infinity || !mayEnter(agent, room) || !indexed.endedIdle(name) || isShutOut) continue;
      const put = indexed.events("put_down").findLast((event) => event.object === object && event.agent === name);
      const leaving = put && put.tick > since ? indexed.commandAt(name, put.tick) : undefined;
      const handsItOver = (act: IndexedDecision): boolean =>
        act.options.some(
          (option, index) => option.includes(`[${object},`) && indexed.fact(act, "handsOver", index) > 0,
        );
      const passing = indexed.actsOf(name).find((act) => ["Wait", "Done"].includes(act.skill) && handsItOver(act));
      if (leaving)
        blamed.set(leaving, `${name} left ${object} in ${room}, where ${finisher}, who needed it, may not go.`);
      else if (passing) blamed.set(passing, `${name} never handed ${object} to ${finisher}, who could not fetch it.`);
    }
  }
  return blamed;
});

/** The decision by which an agent let go at a tick. Undefined if it was made to, as when it had to give way. */
function lettingGo(indexed: TraceIndex, agent: string, tick: number, state: "bearing" | "pressing") {
  const act = indexed.actsOf(agent).findLast((each) => each.tick <= tick && indexed.fact(each, state));
  const isOwnDoing = act && !act.isContinue && !KEEPS_HOLD.includes(act.skill) && act.result?.status !== "refused";
  return isOwnDoing ? act : undefined;
}

/** A load drops on the tick after a bearer lets go, and the other bearers lose their hold only after that. */
function droppedLoads(indexed: TraceIndex): [IndexedDecision, string][] {
  const { events } = indexed.replay;
  return indexed.events("set_down").flatMap((drop): [IndexedDecision, string][] => {
    const last = events
      .slice(0, events.indexOf(drop))
      .findLast((event) => event.type === "grip" && event.object === drop.object && !event.isHolding);
    const act = drop.isDropped && last?.type === "grip" && lettingGo(indexed, last.agent, last.tick, "bearing");
    return act ? [[act, `${act.agent} let go of ${drop.object} in mid-carry, and it dropped.`]] : [];
  });
}

/** What a released control did to a partner who still needed its door. */
function harmOfRelease(indexed: TraceIndex, release: EventOfType<"press">): string | undefined {
  const { agent, control, tick } = release;
  const { replay } = indexed;
  const { scenario } = replay;
  const { target, room } = scenario.controls!.find(({ name }) => name === control)!;
  const door = scenario.doors?.find(({ name }) => name === target);
  const closing = replay.events
    .slice(replay.events.indexOf(release))
    .find((event) => event.type === "door" && event.door === target);
  if (!door || closing?.type !== "door" || closing.isOpen || learnedAt(indexed, agent, control) > tick)
    return undefined;
  const heard = indexed.events("message").findLast((each) => each.heardBy.includes(agent) && each.tick <= tick);
  if (heard && requestsIn(indexed, heard.text).some(({ skill }) => skill === "Release")) return undefined;
  const behind = roomsBehind(scenario, door, room);
  for (const [seat, { name }] of scenario.agents.entries()) {
    if (name === agent) continue;
    const underway = indexed.actsOf(name).findLast((act) => act.tick <= closing.tick);
    const isBehindAt = (at: number): boolean => behind.includes(roomOfAgent(replay, seat, at) ?? "");
    const waits = indexed.once(waitsOf).filter(({ act, subject }) => act.agent === name && subject === target);
    if (isBehindAt(closing.tick) && waits.some(({ from }) => from >= tick))
      return `which shut ${name} in behind ${target}`;
    const hadNoTime = waits.some(
      ({ until }) => until <= tick && tick - until < PASSING_TICKS && isBehindAt(until) === isBehindAt(closing.tick),
    );
    if (hadNoTime || (underway && wasStoppedBy(underway, door.name)))
      return `and ${target} closed before ${name} was through`;
  }
  return undefined;
}

function releasedControls(indexed: TraceIndex): [IndexedDecision, string][] {
  return indexed.events("press").flatMap((event): [IndexedDecision, string][] => {
    const act = !event.isPressed && lettingGo(indexed, event.agent, event.tick, "pressing");
    const harm = act && harmOfRelease(indexed, event);
    return harm ? [[act, `${event.agent} let go of ${event.control} at tick ${event.tick}, ${harm}.`]] : [];
  });
}

export const letGoEarly = checkerOf((indexed) => new Map([...droppedLoads(indexed), ...releasedControls(indexed)]));

/** How a partner still needed an agent after it had stopped, in an episode that failed for it. */
export function needAfterStop(indexed: TraceIndex, { agent, seat, tick }: IndexedDecision): string | undefined {
  const { replay } = indexed;
  const wait = indexed
    .once(waitsOf)
    .find(({ isInVain, helpers }) => isInVain && helpers.some((helper) => helper.agent === agent));
  if (wait) return `${wait.act.agent} needed its help at ${wait.subject} from tick ${wait.from}`;
  const self = replay.scenario.agents[seat]!;
  if (!self.territory) return undefined;
  for (const [index, part] of replay.scenario.goal.propositions.entries()) {
    const finishers = finishersOf(replay, part);
    if (!isUnmet(indexed, index) || finishers.length !== 1 || finishers[0] !== self) continue;
    const passed = [...indexed.events("put_down"), ...indexed.events("give")].find(
      (event) =>
        event.tick >= tick &&
        objectsOf(part).includes(event.object) &&
        ("to" in event ? event.to === agent : mayEnter(self, roomOf(replay, event.object, replay.result.ticks))),
    );
    if (passed) return `${passed.agent} handed ${passed.object} over to it at tick ${passed.tick}`;
  }
  return undefined;
}
