// Builds seats from --team and the flags that go with it.
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Harness } from "../../agents/harness/schema.js";
import { DEFAULT_LLM_HARNESS } from "../../agents/harness/shipped.js";
import { InputError } from "../../sim/errors.js";
import { MAX_AGENTS } from "../../sim/scenario/schema.js";
import { expandHome } from "../disk/home-path.js";
import {
  isCustomAgent,
  isExternal,
  isModel,
  isNetwork,
  isPython,
  isStudied,
  isTeamFile,
  loadedName,
  modelName,
  moduleName,
  networkName,
  pythonName,
  TRAINED,
} from "../formats/agent-names.js";
import { adapterVersion, findModel } from "../lm/adapter.js";
import { baseUrl, defaultKeyVariable, keyIn } from "../models/address.js";
import { versionOfAny } from "../network/contract.js";
import { readPlayable, shippedFile } from "../network/model-file.js";
import { digestOfModule } from "../plugins/modules.js";
import { findHarness, readLaws, withLaws } from "./harness.js";
import { checkAgentName } from "./members.js";
import { digestOfPython } from "./python.js";
import type { Scoring, Seat } from "./seat.js";
import { readTeamFile, type SeatRequest } from "./team-file.js";

export interface TeamRequest extends Scoring {
  /** Agents' names, or one team file. By default, the team of the earlier run or replay plays again. */
  readonly team?: readonly string[];
  /** @internal More about the first seats of `team`, such as their own servers. */
  readonly details?: readonly (Partial<SeatRequest> | undefined)[];
  readonly harness?: string;
  readonly laws?: string;
  readonly llmUrl?: string;
  readonly temperature?: number;
  readonly maxTokens?: number;
}

/** A seat as a run or a replay recorded it. It has no URL or path, so a stored file cannot choose a server or code. */
export type EarlierSeat = Pick<SeatRequest, "policy" | "harness" | "sampling">;

function requestsOf({ team, details }: TeamRequest, earlier: readonly EarlierSeat[]): SeatRequest[] {
  const [first = ""] = team ?? [];
  if (team?.length === 1 && isTeamFile(first)) return readTeamFile(first);
  if (team) return team.map((policy, index) => ({ ...details?.[index], policy }));
  const module = earlier.find((seat) => (moduleName(seat) ?? loadedName(seat)) !== undefined || isPython(seat));
  if (module)
    throw new InputError(
      `${module.policy} played before, and code or a model is loaded only if you name it. Give --team.`,
    );
  return earlier.map(({ policy }) => ({ policy }));
}

/** The harness that the shipped network was trained under. */
const TRAINED_HARNESS = "ahead";

/** A model that Cohabit loads itself keeps `dialog`, since adapters and exported examples are worded under it. */
function defaultHarness(seat: SeatRequest): string {
  if (!isModel(seat)) return seat.policy === TRAINED ? TRAINED_HARNESS : "base";
  return loadedName(seat) === undefined ? DEFAULT_LLM_HARNESS : "dialog";
}

/** A seat's earlier harness. One that was only the default of another built-in agent or network passes on just its laws. */
function inheritedHarness(asked: SeatRequest, before: EarlierSeat | undefined): Harness | undefined {
  if (!before?.harness || isCustomAgent(before)) return before?.harness;
  const [former, own] = [defaultHarness(before), defaultHarness(asked)];
  const wasDefault = isDeepStrictEqual({ ...before.harness, laws: [] }, findHarness(former));
  return wasDefault && former !== own ? withLaws(findHarness(own), before.harness.laws) : before.harness;
}

export const waitsOnOthers = (request: TeamRequest): boolean =>
  requestsOf(request, []).some((seat) => isModel(seat) || isExternal(seat));

function serverOf(
  asked: SeatRequest,
  all: readonly SeatRequest[],
  { llmUrl, details }: TeamRequest,
): Pick<Seat, "url" | "keyEnv"> {
  const defaultUrl = llmUrl === undefined ? undefined : baseUrl(llmUrl);
  const url = asked.url ?? defaultUrl;
  if (!url) throw new InputError(`${asked.policy} needs a server. Give --llm-url, as in http://127.0.0.1:8080/v1.`);
  // One server's key must not go to another. A team with `details` is one of several, as in a study, whose servers may differ.
  const isOnlyServer = !details && all.filter(modelName).every((other) => (other.url ?? defaultUrl) === url);
  const isMainServer = url === defaultUrl || isOnlyServer;
  const keyEnv = asked.keyEnv ?? defaultKeyVariable(url, isMainServer);
  if (keyEnv) keyIn(keyEnv);
  return { url, keyEnv };
}

/**
 * `--harness` and `--laws` are for the agents under study: the models, networks and users' agents if there are any, since a
 * harness that is made for them would hobble a built-in partner. A seat that keeps its agent keeps what it had `earlier`.
 */
export function seatsOf(request: TeamRequest, earlier: readonly EarlierSeat[] = []): Seat[] {
  const requests = requestsOf(request, earlier);
  if (requests.length < 1 || requests.length > MAX_AGENTS) {
    throw new InputError(`A team has 1 to ${MAX_AGENTS} members, and this one has ${requests.length}. Change --team.`);
  }
  const given = request.harness === undefined ? undefined : findHarness(request.harness);
  const laws = request.laws === undefined ? [] : readLaws(request.laws);
  return requests.map((asked, index) => {
    const { policy, folder = "" } = asked;
    checkAgentName(policy);
    const takesFlags = isStudied(asked) || !requests.some(isStudied);
    const before =
      earlier[index] && isCustomAgent(earlier[index]) === isCustomAgent(asked) ? earlier[index] : undefined;
    const chosen = asked.harness ?? (takesFlags ? given : undefined) ?? inheritedHarness(asked, before);
    const plain = chosen ?? findHarness(defaultHarness(asked));
    const harness = withLaws(plain, [...(asked.laws ?? []), ...(takesFlags ? laws : [])]);
    const module = moduleName(asked);
    if (module) {
      const file = resolve(folder, expandHome(module));
      return { policy, harness, file, digest: digestOfModule(file) };
    }
    if (isNetwork(asked)) {
      const name = networkName(asked);
      const network = readPlayable(name === undefined ? shippedFile(policy) : resolve(folder, expandHome(name)));
      const { policyServer, device } = request;
      return {
        policy,
        harness,
        hasDefaultHarness: !chosen,
        network,
        digest: versionOfAny(network),
        policyServer,
        device,
      };
    }
    const python = pythonName(asked);
    if (python) return { policy, harness, folder, digest: digestOfPython(python, folder) };
    if (!isModel(asked)) return { policy, harness };
    // `sampling` holds only what the user set, since its values are never dropped from a request.
    const { temperature, maxTokens } = request;
    const sampling = {
      ...(before?.policy === policy && before.sampling),
      ...(temperature !== undefined && { temperature }),
      ...(maxTokens !== undefined && { maxTokens }),
      ...asked.sampling,
    };
    const own = loadedName(asked);
    if (own === undefined)
      return { policy, harness, hasDefaultHarness: !chosen, ...serverOf(asked, requests, request), sampling };
    const loaded = findModel(expandHome(own), folder);
    const digest = loaded.adapter && adapterVersion(loaded.adapter.weights);
    return { policy, harness, sampling, loaded, digest, device: request.device };
  });
}
