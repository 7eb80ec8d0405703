// `cohabit agent`: one policy in as many seats as it is allowed, until the server stops or its own episodes are played.
import { createHash } from "node:crypto";
import type { Harness } from "../../agents/harness/schema.js";
import type { Member } from "../../agents/team.js";
import { InputError } from "../../sim/errors.js";
import { isExternal, isPython, TRAINED } from "../formats/agent-names.js";
import type { Ending, Terms } from "../live/protocol.js";
import type { Usage } from "../models/meter.js";
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from "../models/settings.js";
import { loadPlugins } from "../plugins/load.js";
import { stayAliveForWork } from "../process/settled.js";
import { membersOf, modelsFor } from "../team/members.js";
import { seatsOf, type TeamRequest } from "../team/seats.js";
import { harnessRunner } from "./agent-runner.js";
import { connect, ServerClosed } from "./client.js";

export interface AgentRequest extends Omit<TeamRequest, "team">, ModelSettings {
  readonly agent: string;
  readonly url: string;
  readonly plugin?: readonly string[];
  /** The seats to fill in every episode. By default, the agent takes whichever seat is free. */
  readonly seat?: readonly number[];
  /** The tasks to open, on `terms`. By default, the agent opens none and waits for seats. */
  readonly indices?: readonly number[];
  readonly terms: Terms;
  /** A secret from which tickets are derived, so that the same command, run again, gets its seats back. */
  readonly resumeKey?: string;
}

export interface AgentListeners {
  readonly signal: AbortSignal;
  onConnected(): void;
  onEnd(ending: Ending, index: number): void;
  onUsage(usage: Usage): void;
}

export async function playAsAgent(request: AgentRequest, listeners: AgentListeners): Promise<void> {
  const { agent, indices, terms, resumeKey, concurrency = DEFAULT_MODEL_SETTINGS.concurrency } = request;
  await loadPlugins(request.plugin);
  const [seat, ...others] = seatsOf({ ...request, team: [agent] });
  if (others.length > 0) throw new InputError(`${agent} has ${others.length + 1} seats. Give one agent.`);
  if (isExternal(seat!)) {
    const advice = isPython(seat!) ? "Start a Python agent with python -m cohabit.agent." : "Name who is to play it.";
    throw new InputError(`${agent} is a seat for another process. ${advice}`);
  }
  const places = request.seat ?? [undefined];
  if (indices && places.length > 1) throw new InputError("With --episodes or --index, give at most one --seat.");
  // Load the user's module now, so that a fault in it shows before any seat is taken.
  const { camera } = (await membersOf([seat!]))[0]!.harness;
  const hasOwnHarness =
    seat!.policy !== agent || agent === TRAINED || request.harness !== undefined || request.laws !== undefined;
  const ownHarness = hasOwnHarness ? seat!.harness : undefined;
  const models = await modelsFor([seat!], request);
  // An open socket would keep the process alive, and hide a js: agent's promise that can never settle.
  const releaseProcess = stayAliveForWork();
  const client = await connect(request.url, { autoUnref: true }).catch(async (error) => {
    releaseProcess();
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
      // The ticket depends on the whole task, so that another command with the same key does not get these endings.
      const task = JSON.stringify([resumeKey, agent, ownHarness, indices && terms, place, index]);
      const ticket = resumeKey ? createHash("sha256").update(task).digest("hex") : undefined;
      const under = async (harness: Harness): Promise<Member> => (await membersOf([{ ...seat!, harness }], models))[0]!;
      const runner = harnessRunner(seat!.policy.slice(0, 200), ownHarness, under, camera);
      const open = indices && { ...terms, index };
      listeners.onEnd(await client.playWith(runner, { open, seat: place, ticket }), index);
    }
  };
  const loops = places.flatMap((place) => {
    const counter = indices?.values() ?? countUp();
    return Array.from({ length: concurrency }, () => keepPlaying(place, counter));
  });
  try {
    await Promise.all(loops);
  } catch (error) {
    const isExpected = listeners.signal.aborted || (error instanceof ServerClosed && !indices);
    if (!isExpected) throw error;
  } finally {
    stop();
    releaseProcess();
    await models?.close();
    if (models) listeners.onUsage(models.usage);
  }
}

function* countUp(): Generator<number> {
  for (let index = 0; ; index++) yield index;
}
