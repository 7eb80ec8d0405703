import type { Harness } from "../../agents/harness/schema.js";
import type { LanguageModel } from "../lm/adapter.js";
import type { Sampling } from "../models/chat.js";
import { type Device, providerOf } from "../network/devices.js";
import type { Network } from "../network/network.js";

/** Where networks compute: on a policy server, or else on a device in the thread that plays. */
export interface Scoring {
  readonly policyServer?: string;
  readonly device?: Device;
}

/** A member of a team as plain data, which can go to a worker. */
export interface Seat extends Scoring {
  /** The agent, as `--team` names it. */
  readonly policy: string;
  readonly harness: Harness;
  /** For a model: its server, the environment variable that holds the key, and how it is sampled. */
  readonly url?: string;
  readonly keyEnv?: string;
  readonly sampling?: Sampling;
  /** For a js: agent: its module. `digest` is a hash of an agent's source, or a network's or an adapter's version. */
  readonly file?: string;
  readonly digest?: string;
  /** The network's weights. They are read once, so a training may go on overwriting the file. */
  readonly network?: Network;
  readonly loaded?: LanguageModel;
  /** For a Python agent in a team file: the folder in which its module is looked for first. */
  readonly folder?: string;
}

export const REMOTE = "remote";
export const PERSON = "person";
/** The network that ships with the package. */
export const TRAINED = "trained";

type Named = Pick<Seat, "policy">;

const after = (prefix: string, { policy }: Named): string | undefined =>
  policy.startsWith(prefix) ? policy.slice(prefix.length) : undefined;

export const modelName = (seat: Named): string | undefined => after("llm:", seat);
/** The MODEL of `lm:MODEL`: a Hugging Face model or an adapter, which Cohabit loads itself. */
export const loadedName = (seat: Named): string | undefined => after("lm:", seat);
export const moduleName = (seat: Named): string | undefined => after("js:", seat);
export const pythonName = (seat: Named): string | undefined => after("py:", seat);
export const networkName = (seat: Named): string | undefined => after("onnx:", seat);
export const isNetwork = (seat: Named): boolean => seat.policy === TRAINED || networkName(seat) !== undefined;
export const isPython = (seat: Named): boolean => pythonName(seat) !== undefined;
export const isRemote = ({ policy }: Named): boolean => policy === REMOTE;
export const isPerson = ({ policy }: Named): boolean => policy === PERSON;
export const isModel = (seat: Named): boolean => (modelName(seat) ?? loadedName(seat)) !== undefined;

/** Whether the seat is played from another process, over socket.io. */
export const isExternal = (seat: Named): boolean => isRemote(seat) || isPerson(seat) || isPython(seat);

/** Whether the seat has a model, a person or a user's code, not a built-in agent. It may keep an episode waiting. */
export const isCustomAgent = (seat: Named): boolean =>
  isModel(seat) || moduleName(seat) !== undefined || isExternal(seat);

/** Whether a network runs on a policy server or a GPU, which pays off only with many decisions in each batch. */
export const needsLargeBatches = ({ policyServer, device }: Scoring): boolean =>
  policyServer !== undefined || providerOf(device) !== "cpu";

/** Whether the seat has an agent under study (a model, a network or a user's agent), and not a built-in partner. */
export const isStudied = (seat: Named): boolean => isCustomAgent(seat) || isNetwork(seat);
