import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import { type AddressInfo, createConnection, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { io } from "socket.io-client";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { Match, member } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/index.js";
import { connect } from "../../../server/client/index.js";
import { readReplay } from "../../../server/disk/files.js";
import { episodeSeed } from "../../../server/formats/run-terms.js";
import type { ServeRequest } from "../../../server/hosting/host.js";
import { serve } from "../../../server/hosting/serve.js";
import { init } from "../../../sim/index.js";
import { folderWith, outcomeOf, start } from "../../cli/support.js";

/** A server in this process, for one test. It must have had no fault of its own. */
export async function hosted(request: ServeRequest = {}) {
  const out = folderWith();
  const errors: unknown[] = [];
  const served = await serve(
    { scenario: "transport-small", out, ...request },
    { onEnd: () => {}, onError: (error) => errors.push(error) },
  );
  onTestFinished(async () => {
    await served.close();
    expect(errors).toEqual([]);
  });
  return { ...served, out, errors, saved: ({ replay }: { replay?: string }) => readReplay(join(out, replay!)) };
}

/** The built command, once it has said where it listens. */
export async function started(cwd: string, line: string) {
  const child = start(cwd, line);
  onTestFinished(() => void child.kill("SIGKILL"));
  const outcome = outcomeOf(child);
  const found = [child.stdout!, child.stderr!].map(async (input) => {
    for await (const text of createInterface({ input })) {
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(text)?.[0];
      if (url) return url;
    }
    throw new Error((await outcome).stderr);
  });
  const url = await Promise.any(found);
  child.stdout!.resume();
  child.stderr!.resume();
  return { child, outcome, url };
}

export async function clientOf(url: string) {
  const client = await connect(url);
  onTestFinished(() => client.close());
  return client;
}

/** A bare socket, which keeps every event until it is asked for. */
export async function rawClient(url: string, options: Parameters<typeof io>[1] = {}) {
  const socket = io(url, {
    auth: { protocol: 1 },
    transports: ["websocket"],
    forceNew: true,
    reconnection: false,
    ...options,
  });
  onTestFinished(() => void socket.close());
  const inbox = [];
  let wake = () => {};
  socket.onAny((name, data) => {
    inbox.push({ name, data });
    wake();
  });
  await new Promise((resolve, reject) =>
    socket.once("connect", () => resolve(undefined)).once("connect_error", reject),
  );
  const next = async (...names: string[]) => {
    for (;;) {
      const place = inbox.findIndex(({ name }) => names.includes(name));
      if (place >= 0) return inbox.splice(place, 1)[0].data;
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  };
  const ask = (name: string, data?: unknown) => socket.emitWithAck(name, data);
  const act = ({ episode, agent, turn }, command: string, notes?: object) =>
    ask("act", { episode, agent, turn, command, notes });
  /** Takes a seat, and returns its first turn. */
  const sit = async (request: object = { open: {} }) => {
    expect(await ask("join", { ticket: randomUUID(), ...request })).toEqual({ ok: true });
    return next("turn");
  };
  return { socket, inbox, next, ask, act, sit };
}

/** A bare WebSocket, which keeps every frame until it is asked for. */
export async function frames(url: string, path = "/ws") {
  const socket = new WebSocket(url + path);
  onTestFinished(() => socket.terminate());
  const inbox = on(socket, "message");
  const closed = new Promise<number>((resolve) => socket.on("error", () => {}).once("close", resolve));
  await once(socket, "open");
  const next = async (): Promise<string> => `${(await inbox.next()).value[0]}`;
  const ask = async (type: string, data?: unknown) => {
    socket.send(JSON.stringify({ type, data }));
    return JSON.parse(await next()).data;
  };
  /** Sends a batch, and gives each result with its features as rows, or else the error. */
  const batch = async (terms: object, requests: object[], width = 0) => {
    socket.send(JSON.stringify({ type: "batch", data: { terms, requests } }));
    const [frame, isBinary] = (await inbox.next()).value;
    if (!isBinary) return JSON.parse(frame).data;
    const end = 4 + frame.readUInt32LE(0);
    const floats = [...new Float32Array(Uint8Array.from(frame.subarray(end)).buffer)];
    const results = JSON.parse(frame.subarray(4, end));
    for (const { observation } of width > 0 ? results : [])
      observation.features = observation.options.map(() => floats.splice(0, width));
    expect(floats).toEqual([]);
    return results;
  };
  return { socket, closed, next, ask, batch };
}

/** Passes bytes between clients and a server, and cuts every connection when `isTime` says so. */
export async function faultyLine(url: string, isTime: () => boolean) {
  const line = { url: "", cuts: 0 };
  const open = new Set<Socket>();
  const cut = () => {
    for (const socket of open) socket.destroy();
    open.clear();
  };
  const proxy = createServer((near) => {
    const far = createConnection(Number(new URL(url).port), "127.0.0.1");
    let pieces = 0;
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      open.add(from);
      from.on("error", () => {}).on("close", () => to.destroy());
      from.on("data", (bytes) => {
        // The first few are the handshake, without which there would be nothing to resume.
        if (++pieces <= 6 || !isTime()) return void to.write(bytes);
        line.cuts++;
        cut();
      });
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    cut();
    proxy.close();
  });
  line.url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return line;
}

/** The episode that `cohabit run` plays, in this process. */
export async function inProcess(
  family: string,
  index: number,
  team = [member("scripted"), member("scripted")],
  options = {},
) {
  await init();
  const scenario = findFamily(family)!.scenario("val", index);
  return Match.start(scenario, team, { seed: episodeSeed(0, scenario, 0), ...options }).play();
}
