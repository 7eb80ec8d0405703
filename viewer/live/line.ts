import { signal } from "@preact/signals";
import { io, type Socket } from "socket.io-client";
import type { Refusal, RefusalCode, Request, RequestName, Results, ServerEvents } from "../../server/live/protocol.js";
import { PROTOCOL } from "../agreed.js";
import { rejectToken, token } from "./access.js";

const RETRY_MS = { reconnectionDelay: 300, reconnectionDelayMax: 2000 };

/** The server said no, or with the code `away`, the connection was lost before it could say. */
export class Refused extends Error {
  constructor(
    readonly code: RefusalCode | "away",
    message: string,
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, ...codes: Refused["code"][]): boolean =>
  error instanceof Refused && codes.includes(error.code);

export const sleep = (milliseconds: number): Promise<void> => new Promise((wake) => setTimeout(wake, milliseconds));

/** A connection to the page's own server, which comes back by itself. */
export class Line {
  readonly socket: Socket<ServerEvents>;
  /** Why there is no connection, if there is none and it has been tried. */
  readonly trouble = signal("");

  /** `onConnect` is called each time. It need not catch what a lost connection throws. */
  constructor(onConnect: () => Promise<void>, onError: (error: unknown) => void) {
    const auth = { protocol: PROTOCOL, token: token.value };
    const transports = ["websocket", "polling"];
    this.socket = io({ auth, transports, tryAllTransports: true, forceNew: true, ...RETRY_MS });
    const note = (why: string): void => {
      this.trouble.value = this.socket.active ? "The connection is lost. Trying again…" : why;
    };
    this.socket.on("connect", () => {
      this.trouble.value = "";
      onConnect().catch((error) => hasCode(error, "away") || onError(error));
    });
    this.socket.on("connect_error", ({ message, data }: Error & { data?: Refusal }) => {
      if (data?.code === "forbidden") onError(rejectToken());
      else note(message);
    });
    this.socket.on("disconnect", () => note("The server has stopped. Start it again, then reload this page."));
  }

  async ask<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Results[Name]> {
    const away = new Refused("away", this.trouble.peek() || "There is no connection to the server.");
    // socket.io would keep the request, and send it before the seat has been taken again.
    if (!this.socket.connected) throw away;
    const reply = await (this.socket as Socket).emitWithAck(name as string, request).catch(() => Promise.reject(away));
    if (reply.ok) return reply;
    if (reply.code !== "rate") throw new Refused(reply.code, reply.message);
    await sleep(RETRY_MS.reconnectionDelay);
    return this.ask(name, request);
  }

  close(): void {
    this.socket.off("disconnect").close();
  }
}
