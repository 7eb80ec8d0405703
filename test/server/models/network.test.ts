// Which key and which proxy a request gets. Every host name is made to resolve to loopback.
import dns from "node:dns";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { keyHeaders } from "../../../server/models/address.js";
import { Models } from "../../../server/models/models.js";
import { seatsOf } from "../../../server/team/seats.js";
import { folderWith } from "../../cli/support.js";
import { type Behaviour, send, standIn } from "./stand-in.js";

beforeEach(() => {
  const proxies = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  for (const name of [...proxies, "COHABIT_LLM_KEY", "OPENAI_API_KEY"]) vi.stubEnv(name, undefined);
  const { lookup } = dns;
  vi.spyOn(dns, "lookup").mockImplementation(((_: string, ...rest: [never, never]) =>
    lookup("127.0.0.1", ...rest)) as never);
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function serve(behaviour: Behaviour = () => "ok") {
  const server = await standIn(behaviour);
  onTestFinished(server.close);
  return { url: server.url, named: server.url.replace("127.0.0.1", "models.test") };
}

async function ask(llmUrl: string): Promise<string> {
  const models = new Models({ llmRetries: 0, llmCache: false }, "");
  onTestFinished(() => models.close());
  const model = models.modelFor(seatsOf({ team: ["llm:m"], llmUrl })[0]!);
  return (await model({ messages: [{ role: "user", content: "Hi" }], seed: 1 })).text;
}

describe("OPENAI_API_KEY", () => {
  beforeEach(() => void vi.stubEnv("OPENAI_API_KEY", "sk-for-openai"));

  it.each([
    ["https://api.openai.com/v1", "OPENAI_API_KEY"],
    ["https://API.openai.com:443", "OPENAI_API_KEY"],
    ["https://eu.api.openai.com/v1", "OPENAI_API_KEY"],
    ["http://api.openai.com/v1", undefined],
    ["https://api.openai.com.example.test/v1", undefined],
    ["https://example.test/api.openai.com", undefined],
    ["https://mine.openai.azure.com/openai/v1", undefined],
  ])("is the key of a seat at %s: %s", (llmUrl, keyEnv) => {
    expect(seatsOf({ team: ["llm:m"], llmUrl })[0]!.keyEnv).toBe(keyEnv);
  });

  it("is not sent to another server, and the refusal says so", async () => {
    const { url } = await serve((_, { response, headers }) => headers.authorization ?? send(response, 401, {}));
    await expect(ask(url)).rejects.toThrow(/OPENAI_API_KEY is sent only to OpenAI/);
  });

  it("goes where keyEnv says, and to OpenAI in a team with several servers", () => {
    vi.stubEnv("COHABIT_LLM_KEY", "sk-for-the-main-server");
    const team = `seats:
  - { agent: "llm:a", url: "https://example.test/v1", keyEnv: OPENAI_API_KEY }
  - { agent: "llm:b", url: "https://api.openai.com/v1" }
  - llm:c
`;
    const seats = seatsOf({ team: [join(folderWith({ "t.yaml": team }), "t.yaml")], llmUrl: "http://127.0.0.1:1" });
    expect(seats.map(({ keyEnv }) => keyEnv)).toEqual(["OPENAI_API_KEY", "OPENAI_API_KEY", "COHABIT_LLM_KEY"]);
  });
});

it.each([
  ["https://mine.openai.azure.com/openai/v1", "abc", ["authorization", "api-key"]],
  ["https://example.test/openai?api-version=1", "eyJhbGc.eyJhdWQ.c2ln", ["authorization"]],
  ["https://example.test/v1", "abc", ["authorization"]],
])("at %s, the key %s goes in %j", (url, secret, headers) => {
  expect(Object.keys(keyHeaders(new URL(url), { variable: "KEY", secret }))).toEqual(headers);
});

describe("a proxy", () => {
  /** It forwards plain HTTP to loopback if it is given its password, and refuses every tunnel. */
  async function proxy() {
    const seen: string[] = [];
    const server = createServer((incoming, response) => {
      const { method, url, headers } = incoming;
      seen.push(`${method} ${url}`);
      if (headers["proxy-authorization"] !== `Basic ${btoa("me:hunter2")}`) return send(response, 407, "");
      const { port, pathname: path } = new URL(url!);
      const onward = request({ host: "127.0.0.1", port, path, method }, (answer) =>
        answer.on("error", () => {}).pipe(response.writeHead(answer.statusCode!)),
      );
      incoming.pipe(onward);
    }).on("connect", ({ url }, socket) => {
      seen.push(`CONNECT ${url}`);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void server.close().closeAllConnections());
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    return { seen, host, url: `http://me:hunter2@${host}` };
  }

  it.each(["HTTP_PROXY", "http_proxy", "ALL_PROXY"])("in %s carries requests, but not to loopback", async (name) => {
    const [{ seen, url }, server] = [await proxy(), await serve()];
    vi.stubEnv(name, name === "http_proxy" ? url.replace("http://", "") : url);
    expect([await ask(server.url), await ask(server.url.replace("127.0.0.1", "localhost"))]).toEqual(["ok", "ok"]);
    expect(seen).toEqual([]);
    expect(await ask(server.named)).toBe("ok");
    expect(seen).toEqual([`GET ${server.named}/models`, `POST ${server.named}/chat/completions`]);
  });

  it("is passed by for a host in NO_PROXY", async () => {
    const [{ seen, url }, { named }] = [await proxy(), await serve()];
    vi.stubEnv("HTTP_PROXY", url);
    vi.stubEnv("NO_PROXY", "other.example, .test");
    expect([await ask(named), seen]).toEqual(["ok", []]);
  });

  it("in HTTPS_PROXY is asked for a tunnel, and is named when it refuses", async () => {
    const [{ seen, url }, { named }] = [await proxy(), await serve()];
    vi.stubEnv("HTTPS_PROXY", url);
    await expect(ask(named.replace("http", "https"))).rejects.toThrow(/proxy in HTTPS_PROXY answered with status 403/);
    expect(await ask(named)).toBe("ok");
    expect(seen).toEqual([`CONNECT ${new URL(named).host}`]);
  });

  it("is named when it wants a password or its URL is wrong, and its password is not", async () => {
    const [{ host }, { named }] = [await proxy(), await serve()];
    vi.stubEnv("HTTP_PROXY", host);
    await expect(ask(named)).rejects.toThrow(/proxy in HTTP_PROXY answered with status 407/);
    for (const url of [`ftp://me:hunter2@${host}`, `http://me:hunter2%@${host}`]) {
      vi.stubEnv("HTTP_PROXY", url);
      await expect(ask(named)).rejects.toThrow(/^HTTP_PROXY is not the URL(?!.*hunter2)/);
    }
  });

  it("does not lift the limit on a reply's size", async () => {
    const [{ url }, { named }] = [await proxy(), await serve(() => "x".repeat(5_000_000))];
    vi.stubEnv("HTTP_PROXY", url);
    await expect(ask(named)).rejects.toThrow(/too large/);
  });
});
