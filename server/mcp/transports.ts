// Serves MCP seats over stdio or streamable HTTP. The SDK answers each client in the protocol revision that it speaks.
import { randomBytes } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Address, Guard, isSameSecret, NEEDS_TOKEN, tokenInEnvironment } from "../http/guard.js";
import { DEFAULT_HOST, HEALTHY, openPort, pathOf, rejectUpgrade } from "../http/port.js";
import { send } from "../http/responses.js";
import { MAX_MESSAGE_BYTES } from "../live/limits.js";
import { VERSION } from "../process/version.js";
import type { McpSeat } from "./seat.js";

const INSTRUCTIONS = `You play one agent in a simulated home, usually beside partners. Call observe to read your task and your situation. Then give one command at a time, by calling the tool of that name. Each result is your whole new situation. Time in the home passes only while commands run, so thinking is free. Keep playing until a result says that the episode is over.`;

export interface Stdio {
  readonly input: Readable;
  readonly output: Writable;
}

export interface McpTransport {
  /** Over HTTP, the address of each seat. */
  readonly urls: readonly string[];
  /** Over stdio, resolves when the client has closed the connection. HTTP has no connection to close. */
  readonly disconnected?: Promise<void>;
  close(): Promise<void>;
}

/**
 * The SDK makes one of these for each connection or request, so all state is in the seat. It is the low-level server,
 * because the seat checks arguments itself: a bad call must still be answered with the situation.
 */
function serverFor(seat: McpSeat): Server {
  const server = new Server(
    { name: "cohabit", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: [...seat.tools] }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
    seat.call(params.name, params.arguments, mcpReq.signal),
  );
  return server;
}

export function overStdio(seat: McpSeat, { input, output }: Stdio, onerror: (error: Error) => void): McpTransport {
  const transport = new StdioServerTransport(input, output, { maxBufferSize: MAX_MESSAGE_BYTES });
  const { close } = serveStdio(() => serverFor(seat), { transport, onerror });
  // serveStdio has no callback for the end of the connection, so this wraps the one that it set on the transport.
  const disconnected = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  return { urls: [], disconnected, close };
}

export async function overHttp(seats: readonly McpSeat[], address: Address): Promise<McpTransport> {
  const guard = new Guard(address.host ?? DEFAULT_HOST, address.allowHost ?? [], tokenInEnvironment());
  const limit = { maxRequestBodySize: MAX_MESSAGE_BYTES };
  const endpoints = seats.map((seat) => {
    const handler = createMcpHandler(() => serverFor(seat), limit);
    // Several clients share the token, so only an address that cannot be guessed keeps one out of another's seat.
    const path = seats.length === 1 ? "/mcp" : `/mcp/${randomBytes(16).toString("hex")}`;
    return { path, handler, respond: toNodeHandler(handler, limit) };
  });
  const port = await openPort(address, guard, {
    onRequest(request, response) {
      const path = pathOf(request).replace(/\/$/, "");
      const endpoint = endpoints.find((each) => isSameSecret(path, each.path));
      if (path === "/health") send(response, HEALTHY);
      else if (!guard.admitsHeader(request)) send(response, [401, "text/plain", NEEDS_TOKEN]);
      else if (endpoint) void endpoint.respond(request, response);
      else send(response, [404, "text/plain", "There is no seat here. Use the whole URL that cohabit mcp printed."]);
    },
    onUpgrade: (_request, socket) => rejectUpgrade(socket, 404, "This server speaks streamable HTTP only."),
  });
  const disconnectAll = async (): Promise<void> =>
    void (await Promise.all(endpoints.map(({ handler }) => handler.close())));
  return { urls: endpoints.map(({ path }) => port.url + path), close: () => port.close(disconnectAll) };
}
