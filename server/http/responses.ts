import type { ServerResponse } from "node:http";

const HEADERS = {
  "Cache-Control": "no-store",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};

export type HttpResponse = readonly [status: number, type: string, body: string | Buffer];

export function send(response: ServerResponse, [status, type, body]: HttpResponse): void {
  response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` }).end(body);
}
