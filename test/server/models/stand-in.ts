import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ToolCall } from "../../../sim/replay/format.js";

export interface Asked {
  model: string;
  messages: { role: string; content: string; tool_calls?: ToolCall[]; tool_call_id?: string }[];
  seed?: number;
  [field: string]: unknown;
}

/** Returns the reply's text, or else answers by itself. `count` starts at 1. */
export type Behaviour = (
  asked: Asked,
  exchange: { response: ServerResponse; headers: IncomingHttpHeaders; count: number },
) => string | undefined | Promise<string | undefined>;

export function send(response: ServerResponse, status: number, body: unknown, headers = {}): undefined {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

export function completion(message: object, rest: object = {}, finish_reason = "stop"): object {
  return { choices: [{ message: { role: "assistant", ...message }, finish_reason }], ...rest };
}

export interface StandIn {
  url: string;
  behaviour: Behaviour;
  models: string[];
  /** The path and query of its chat completions. */
  route: string;
  asked: Asked[];
  mostAtOnce: number;
  close(): Promise<void>;
}

/** An OpenAI-compatible server on loopback. */
export async function standIn(behaviour: Behaviour, models = ["m"]): Promise<StandIn> {
  let atOnce = 0;
  const server = createServer(async (request, response) => {
    if (request.url === "/v1/models") return send(response, 200, { data: self.models.map((id) => ({ id })) });
    if (request.url !== self.route) return send(response, 404, { detail: "Not Found" });
    const asked = (await json(request).catch(() => undefined)) as Asked | undefined;
    if (!asked) return;
    const count = self.asked.push(asked);
    self.mostAtOnce = Math.max(self.mostAtOnce, ++atOnce);
    const content = await self.behaviour(asked, { response, headers: request.headers, count });
    atOnce--;
    const usage = { prompt_tokens: 100, completion_tokens: 10 };
    if (content !== undefined) send(response, 200, completion({ content }, { usage }));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const self: StandIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    behaviour,
    models,
    route: "/v1/chat/completions",
    asked: [],
    mostAtOnce: 0,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return self;
}
