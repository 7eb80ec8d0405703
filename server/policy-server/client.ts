// A network that runs on a policy server.
import type { Scorer } from "../../agents/network.js";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { type AnyNetwork, isCustom, versionOfAny } from "../network/contract.js";
import { encodeNetwork, MAX_MODEL_BYTES } from "../network/model-file.js";
import { PolicyConnection, ServerRefusal } from "./connection.js";

function fileToUpload(network: AnyNetwork): Uint8Array {
  if (!isCustom(network)) return encodeNetwork(network);
  if (network.file.length <= MAX_MODEL_BYTES) return network.file;
  throw new WorkError(
    `The policy server lacks the model ${network.version}, which is over the ${MAX_MODEL_BYTES / 1e6} MB that can be uploaded. Start the server with the model's file.`,
  );
}

/** A fault in the model is the user's to mend, so it must not be reported as an outage that a second try may get past. */
function blameModel(error: unknown): never {
  const isOfModel = error instanceof ServerRefusal && (error.code === "bad_model" || error.code === "forbidden");
  throw isOfModel ? new InputError(error.message) : error;
}

/** Uploads the weights unless the server has them, and holds them there until `close`. */
export async function remoteScorer(url: string, network: AnyNetwork): Promise<Scorer> {
  const connection = await PolicyConnection.open(url);
  try {
    const { version, stateSize } = await connection.hold(versionOfAny(network)).catch((error) => {
      if (!(error instanceof ServerRefusal && error.code === "unknown_model")) throw error;
      return connection.upload(fileToUpload(network));
    });
    return {
      features: network.features,
      version,
      stateSize,
      score: (features) => connection.score(version, features).catch(blameModel),
      close: () => connection.close(),
    };
  } catch (error) {
    await connection.close();
    return blameModel(error);
  }
}
