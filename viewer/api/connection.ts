import { signal } from "@preact/signals";
import { io, type Socket } from "socket.io-client";
import type { Refusal, RefusalCode, Request, RequestName, Results, ServerEvents } from "../../server/live/protocol.js";
import { PROTOCOL } from "../common/server-constants.js";
import { rejectToken, token } from "./credentials.js";

const RETRY_MS = { reconnectionDelay: 300, reconnectionDelayMax: 2000 };

/** A request that the server refused or, with the code `away`, whose connection was lost before the reply. */
class RequestError extends Error {
  constructor(
    readonly code: RefusalCode | "away",
    message: string,
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, ...codes: RequestError["code"][]): boolean =>
  error instanceof RequestError && codes.includes(error.code);

export const sleep = (milliseconds: number): Promise<void> => new Promise((wake) => setTimeout(wake, milliseconds));

/** A socket.io connection to the server that sent the page. It reconnects automatically. */
export class ServerConnection {
  readonly socket: Socket<ServerEvents>;
  /** Why the connection is down. Empty while connected, and before the first attempt has ended. */
  readonly problem = signal("");

  /** `onConnect` runs after every connection and reconnection. Its errors go to `onError`, except a lost connection. */
  constructor(onConnect: () => Promise<void>, onError: (error: unknown) => void) {
    const auth = { protocol: PROTOCOL, token: token.value };
    const transports = ["websocket", "polling"];
    this.socket = io({ auth, transports, tryAllTransports: true, forceNew: true, ...RETRY_MS });
    const note = (why: string): void => {
      this.problem.value = this.socket.active ? "The connection is lost. Trying again…" : why;
    };
    this.socket.on("connect", () => {
      this.problem.value = "";
      onConnect().catch((error) => hasCode(error, "away") || onError(error));
    });
    this.socket.on("connect_error", ({ message, data }: Error & { data?: Refusal }) => {
      if (data?.code === "forbidden") onError(rejectToken());
      else note(message);
    });
    this.socket.on("disconnect", () => note("The server has stopped. Start it again, then reload this page."));
  }

  async request<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Results[Name]> {
    const away = new RequestError("away", this.problem.peek() || "There is no connection to the server.");
    // While offline, socket.io would buffer the request and send it before the seat has been joined again.
    if (!this.socket.connected) throw away;
    const reply = await (this.socket as Socket).emitWithAck(name as string, request).catch(() => Promise.reject(away));
    if (reply.ok) return reply;
    if (reply.code !== "rate") throw new RequestError(reply.code, reply.message);
    await sleep(RETRY_MS.reconnectionDelay);
    return this.request(name, request);
  }

  close(): void {
    this.socket.off("disconnect").close();
  }
}
