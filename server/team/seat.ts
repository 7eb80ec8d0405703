import type { Harness } from "../../agents/harness/schema.js";
import type { ModelSeat } from "../models/models.js";
import { type AnyNetwork, isCustom } from "../network/contract.js";
import { type Device, providerOf } from "../network/devices.js";

/** Where networks compute: on a policy server, or else on a device in the thread that plays. */
export interface Scoring {
  readonly policyServer?: string;
  readonly device?: Device;
}

/** A member of a team as plain data, which can go to a worker. */
export interface Seat extends Scoring, ModelSeat {
  readonly harness: Harness;
  /** For an llm: agent or a network: true if nothing named its harness, so that resumed work may keep an earlier default. */
  readonly hasDefaultHarness?: boolean;
  /** The module of a js: agent. */
  readonly file?: string;
  /** The network's weights. They are read once, so a training may go on overwriting the file. */
  readonly network?: AnyNetwork;
  /** For a Python agent in a team file: the folder in which its module is looked for first. */
  readonly folder?: string;
}

/** Whether a network runs in another process or on a GPU, which pays off only with many decisions in each batch. */
export const needsLargeBatches = ({ network, policyServer, device }: Seat): boolean =>
  policyServer !== undefined || providerOf(device) !== "cpu" || (network !== undefined && isCustom(network));
