// `cohabit mcp`: one episode in which MCP clients hold seats, saved as a replay when it ends.
import { setImmediate } from "node:timers/promises";
import { InputError } from "../../sim/errors.js";
import { isExternal, isRemote, REMOTE } from "../formats/agent-names.js";
import { DEFAULT_CALL_TIMEOUT } from "../live/limits.js";
import type { EpisodeSetup } from "../live/live-episode.js";
import { McpSeat } from "../mcp/seat.js";
import { type McpTransport, overHttp, overStdio, type Stdio } from "../mcp/transports.js";
import { type Host, openHost, type ServeListeners, type ServeRequest } from "./host.js";
import type { Served } from "./serve.js";

export interface McpRequest extends ServeRequest {
  /** The task's index. */
  readonly index?: number;
  /** The seats that MCP clients hold. By default, the team's first remote seat. */
  readonly seat?: readonly number[];
  /** The most seconds that a call waits for the seat's turn. */
  readonly callTimeout?: number;
  /** The streams to serve on. Without them, the seats are served over HTTP. */
  readonly stdio?: Stdio;
}

export interface McpServed {
  /** The seats that MCP clients hold. Each has a URL, unless it is served over stdio. */
  readonly seats: readonly { readonly seat: number; readonly agent: string; readonly url?: string }[];
  /** The server at which partners join, if the team has a person or another remote seat. */
  readonly partners: Served | undefined;
  readonly folder: string | undefined;
  /** Over stdio, resolves once the client has gone and the episode has been saved. */
  readonly finished: Promise<void> | undefined;
  close(): Promise<void>;
}

/** Sets up the episode. Without --team, `scripted` takes every seat that no client holds. */
function setUp(host: Host, { team, index, seat: chosen = [0] }: McpRequest): EpisodeSetup {
  if (team) return host.setUp({ index, team: [...host.factory.menu.usual.team] });
  const size = Math.max(host.plan.outline.seats, ...chosen.map((seat) => seat + 1));
  const names = Array.from({ length: size }, (_, seat) => (chosen.includes(seat) ? REMOTE : "scripted"));
  return host.setUp({ index, team: names });
}

function clientSeats({ seats }: EpisodeSetup, { seat: chosen, stdio }: McpRequest): readonly number[] {
  if (!seats.some(isRemote)) throw new InputError("Put remote in the client's seat, as in --team remote,scripted.");
  if (!chosen) return [seats.findIndex(isRemote)];
  const taken = chosen.find((seat) => !seats[seat] || !isRemote(seats[seat]));
  if (taken !== undefined) throw new InputError(`--team has no remote in seat ${taken}. Seats are counted from 0.`);
  if (stdio && chosen.length > 1) throw new InputError("Standard input has room for one client. Add --http.");
  return chosen;
}

export async function serveMcp(request: McpRequest, listeners: ServeListeners): Promise<McpServed> {
  const { stdio, callTimeout = DEFAULT_CALL_TIMEOUT } = request;
  // A closed pipe shows that a client has gone, so over stdio a client may take as long as it likes.
  const host = await openHost({ ...request, turnTimeout: request.turnTimeout ?? (stdio && 0) }, listeners);
  let setup: EpisodeSetup | undefined;
  let transport: McpTransport | undefined;
  let partners: Served | undefined;
  const close = async (): Promise<void> => {
    await host.close();
    setup?.match.episode.cutOff();
    // Yield once, so that calls that were waiting tell their clients how the episode ended.
    await setImmediate();
    await Promise.all([transport?.close(), partners?.close()]);
  };
  try {
    const episode = setUp(host, request);
    setup = episode;
    let hasBegun = false;
    // The episode starts at the first call, since clients launch servers, and list their tools, long before they play.
    const begin = (): void => {
      if (hasBegun) return;
      host.lobby.host(episode, (live) => {
        for (const seat of seats) seat.join(live);
      });
      hasBegun = true;
    };
    const seats: McpSeat[] = clientSeats(episode, request).map(
      (seat) => new McpSeat(episode, seat, { begin, callTimeout }),
    );
    if (!stdio) transport = await overHttp(seats, request);
    if (episode.seats.filter(isExternal).length > seats.length) {
      const { serveHost } = await import("./serve.js");
      partners = await serveHost(host, { ...request, port: undefined }, listeners.onError);
    }
    host.prepareFolder();
    const onBadMessage = ({ message }: Error): void => listeners.onError(new InputError(`MCP client: ${message}`));
    transport ??= overStdio(seats[0]!, stdio!, onBadMessage);
    const { urls, disconnected } = transport;
    return {
      seats: seats.map(({ seat, agent }, place) => ({ seat, agent, url: urls[place] })),
      finished: disconnected?.then(() => seats[0]!.leave()),
      ...{ partners, folder: host.folder, close },
    };
  } catch (error) {
    await close();
    throw error;
  }
}
