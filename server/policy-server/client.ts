// A network that runs on a policy server.
import type { Scorer } from "../../agents/network.js";
import { encodeNetwork } from "../network/model-file.js";
import { type Network, versionOf } from "../network/network.js";
import { PolicyConnection, ServerRefusal } from "./connection.js";

/** Uploads the weights unless the server has them, and holds them there until `close`. */
export async function remoteScorer(url: string, network: Network): Promise<Scorer> {
  const connection = await PolicyConnection.open(url);
  try {
    const { version } = await connection.hold(versionOf(network)).catch((error) => {
      if (!(error instanceof ServerRefusal && error.code === "unknown_model")) throw error;
      return connection.upload(encodeNetwork(network));
    });
    return {
      features: network.features,
      score: (features) => connection.score(version, features),
      close: () => connection.close(),
    };
  } catch (error) {
    await connection.close();
    throw error;
  }
}
