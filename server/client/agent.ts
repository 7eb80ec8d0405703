// `cohabit agent`: one policy in as many seats as it is allowed, until the server stops or its own episodes are played.
import { createHash } from "node:crypto";
import { InputError } from "../../sim/errors.js";
import type { Ending, Terms } from "../live/protocol.js";
import { type ModelSettings, USUAL_SETTINGS, type Usage } from "../models/settings.js";
import { loadPlugins } from "../plugins.js";
import { stayAliveForWork } from "../settled.js";
import { membersOf, modelsFor } from "../team/members.js";
import { isOutside, isPython } from "../team/seat.js";
import { seatsOf, type TeamRequest } from "../team/seats.js";
import { connect, ServerClosed } from "./client.js";
import { harnessed } from "./performer.js";

export interface AgentRequest extends Omit<TeamRequest, "team">, ModelSettings {
  readonly agent: string;
  readonly url: string;
  readonly plugin?: readonly string[];
  /** Each is filled in every episode. Left out, it takes whichever is free. */
  readonly seat?: readonly number[];
  /** How many episodes to open, and on what terms. Left out, it waits for seats. */
  readonly episodes?: number;
  readonly terms: Terms;
  /** Its tickets come from this, so that the same command takes its seats back. */
  readonly resumeKey?: string;
}

export interface AgentListeners {
  readonly signal: AbortSignal;
  onConnected(): void;
  onEnd(ending: Ending, index: number): void;
  onUsage(usage: Usage): void;
}

export async function playAsAgent(request: AgentRequest, listeners: AgentListeners): Promise<void> {
  const { agent, episodes, terms, resumeKey, concurrency = USUAL_SETTINGS.concurrency } = request;
  await loadPlugins(request.plugin);
  const [seat, ...others] = seatsOf({ ...request, team: [agent] });
  if (others.length > 0) throw new InputError(`${agent} has ${others.length + 1} seats. Give one agent.`);
  if (isOutside(seat!)) {
    const advice = isPython(seat!) ? "Start a Python agent with python -m cohabit.agent." : "Name who is to play it.";
    throw new InputError(`${agent} is a seat for another process. ${advice}`);
  }
  const places = request.seat ?? [undefined];
  if (episodes !== undefined && places.length > 1) throw new InputError("With --episodes, give at most one --seat.");
  // It loads a user's module, so that a fault in it shows before any seat is taken.
  await membersOf([seat!]);
  const hasOwnHarness = seat!.policy !== agent || request.harness !== undefined || request.laws !== undefined;
  const ownHarness = hasOwnHarness ? seat!.harness : undefined;
  const models = await modelsFor([seat!], request);
  // The connection alone must not hide that a js: agent's promise can never settle.
  const letGo = stayAliveForWork();
  const client = await connect(request.url, { autoUnref: true }).catch(async (error) => {
    letGo();
    await models?.close();
    throw error;
  });
  const stop = (): void => client.close();
  listeners.signal.addEventListener("abort", stop);
  if (listeners.signal.aborted) stop();
  listeners.onConnected();

  const keepPlaying = async (place: number | undefined, counter: Iterator<number>): Promise<void> => {
    for (let next = counter.next(); !next.done; next = counter.next()) {
      const index = next.value;
      // Another command with the same key must not be given this one's endings.
      const task = JSON.stringify([resumeKey, agent, ownHarness, episodes && terms, place, index]);
      const ticket = resumeKey ? createHash("sha256").update(task).digest("hex") : undefined;
      const performer = harnessed(seat!.policy.slice(0, 200), ownHarness, async (harness) => {
        return (await membersOf([{ ...seat!, harness }], models))[0]!;
      });
      const open = episodes === undefined ? undefined : { ...terms, index };
      listeners.onEnd(await client.perform(performer, { open, seat: place, ticket }), index);
    }
  };
  const lanes = places.flatMap((place) => {
    const counter = upTo(episodes ?? Infinity);
    return Array.from({ length: concurrency }, () => keepPlaying(place, counter));
  });
  try {
    await Promise.all(lanes);
  } catch (error) {
    const isExpected = listeners.signal.aborted || (error instanceof ServerClosed && episodes === undefined);
    if (!isExpected) throw error;
  } finally {
    stop();
    letGo();
    await models?.close();
    if (models) listeners.onUsage(models.usage);
  }
}

function* upTo(count: number): Generator<number> {
  for (let index = 0; index < count; index++) yield index;
}
