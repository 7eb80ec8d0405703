// Turns seats, which are plain data, into members that can play.
import { basename } from "node:path";
import QuickLRU from "quick-lru";
import type { Model } from "../../agents/llm/model.js";
import { modelMember } from "../../agents/llm/policy.js";
import { networkPolicy } from "../../agents/network.js";
import type { Choice, Decision, Policy } from "../../agents/policy.js";
import { checkTeam, MEMBER_NAMES, type Member, member } from "../../agents/team.js";
import { pluginFault } from "../../scenarios/plugin/guard.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import type { Track } from "../../sim/observation.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import { isExternal, isModel, PERSON, REMOTE, SHIPPED_NETWORKS, TRAINED } from "../formats/agent-names.js";
import type { Models } from "../models/models.js";
import type { ModelSettings } from "../models/settings.js";
import type { AnyNetwork } from "../network/contract.js";
import { importDefault } from "../plugins/modules.js";
import { settled } from "../process/settled.js";
import type { Seat } from "./seat.js";

/** The policies loaded in this thread. Episodes share a policy so that their decisions can be batched. */
const loaded = new QuickLRU<string, Promise<Policy>>({ maxSize: 128 });

export function checkAgentName(name: string): void {
  const names = [...MEMBER_NAMES, ...SHIPPED_NETWORKS, REMOTE, PERSON];
  if (names.includes(name) || /^(?:onnx|llm|lm|js|py):\S/.test(name)) return;
  const known = [
    ...MEMBER_NAMES,
    TRAINED,
    "onnx:FILE",
    "llm:MODEL",
    "lm:MODEL",
    "js:FILE",
    "py:module:Class",
    REMOTE,
  ].join(", ");
  throw new InputError(`There is no agent named ${quote(name)}.${suggestion(name, names)} Choose from: ${known}.`);
}

function policyFrom(exported: unknown, name: string): Policy {
  if (typeof exported === "function") {
    const choose = exported as (decision: Decision) => Choice;
    return { maxBatch: 1, decide: async ([decision]) => [await choose(decision!)] };
  }
  if (typeof (exported as Policy | undefined)?.decide === "function") return exported as Policy;
  throw new InputError(`${name} must export, as its default, a function of a decision or an object with decide().`);
}

async function loadPolicy(file: string, digest: string): Promise<Policy> {
  const name = basename(file);
  const policy = policyFrom(await importDefault(file, digest), name);
  return {
    needsGuidance: policy.needsGuidance,
    maxBatch: policy.maxBatch,
    decide: (decisions) =>
      settled(`${name}: A decision`, async () => {
        try {
          return await policy.decide(decisions);
        } catch (error) {
          throw pluginFault(name, "The agent failed", error);
        }
      }),
  };
}

async function policyOf(network: AnyNetwork, { policy: name, policyServer, device }: Seat): Promise<Policy> {
  if (policyServer !== undefined)
    return networkPolicy(await (await import("../policy-server/client.js")).remoteScorer(policyServer, network));
  const { Batcher } = await import("../network/batcher.js");
  try {
    return networkPolicy(await Batcher.open(network, { device }));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error;
  }
}

/** The model clients for a team. Undefined if no seat has a model, so that other teams never load an HTTP client. */
export async function modelsFor(
  seats: readonly Seat[],
  settings: ModelSettings,
  folder?: string,
): Promise<Models | undefined> {
  return seats.some(isModel) ? new (await import("../models/models.js")).Models(settings, folder) : undefined;
}

export const unconnected: Model = () => Promise.reject(new Error("This member was made without its model."));

/** A stand-in member for a seat played from another process. The live episode answers for it, not its policy. */
export function placeholderMember({ policy: name, harness }: Seat): Member {
  const decide = () => Promise.reject(new Error("This seat is played from another process."));
  return { name, harness, policy: { needsGuidance: harness.prompt.menu, decide } };
}

/** Makes the members. Without `models`, a model's seat can be checked but not played. Remote seats need `isHosted`. */
export function membersOf(seats: readonly Seat[], models?: Models, { isHosted = false } = {}): Promise<Member[]> {
  const memberIn = async (seat: Seat): Promise<Member> => {
    const { policy: name, harness, file, digest, network } = seat;
    if (isExternal(seat) && isHosted) return placeholderMember(seat);
    if (isExternal(seat)) throw new InputError(`${name} plays only in cohabit run and cohabit serve. Change --team.`);
    if (isModel(seat)) return modelMember(name, models?.modelFor(seat) ?? unconnected, harness);
    if (!digest) return member(name, harness);
    const key = [file, digest, seat.policyServer, seat.device].join(" ");
    if (!loaded.has(key)) loaded.set(key, network ? policyOf(network, seat) : loadPolicy(file!, digest));
    return { name, harness, policy: await loaded.get(key)! };
  };
  return Promise.all(seats.map(memberIn));
}

export async function checkSeats(seats: readonly Seat[], track: Track, conditions?: Conditions): Promise<void> {
  checkTeam(await membersOf(seats, undefined, { isHosted: true }), track, conditions);
}
