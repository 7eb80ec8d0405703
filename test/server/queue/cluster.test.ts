import { expect, it, onTestFinished, vi } from "vitest";
import { QueueClient } from "../../../server/queue/client.js";
import { JobPayload } from "../../../server/queue/payload.js";
import { RedisStore } from "../../../server/queue/redis.js";
import { type JobHandler, startWorker } from "../../../server/queue/worker.js";
import { describeWithRedis, startClusterNode } from "./support.js";

const PASSWORD = "sesame";
const PATIENCE = { timeout: 30_000 };

/** Starts a worker and a client. The function returned sends a value to the worker as a blob, and gets it back. */
async function echoOn(url: string) {
  const echo: JobHandler = async ({ name }, { unpacker }) => ({ result: await unpacker.fetch(name), episodes: 1 });
  const handlers = new Map([["echo", echo]]);
  const worker = await startWorker({ url, threads: 1, handlers, modules: new Map(), onNotice() {} });
  const client = await QueueClient.open(url, {});
  onTestFinished(async () => void (await Promise.all([client.close(), worker.close()])));
  return (value: object) => {
    const payload = new JobPayload();
    return client.call(() => ({ kind: "echo", work: { name: payload.terms(value) }, payload }));
  };
}

const withPassword = (url: string): string => url.replace("//", `//:${PASSWORD}@`);

describeWithRedis("a queue on a Redis Cluster", () => {
  it("works on one node once it serves the slots, and waits while it restarts", async () => {
    const node = await startClusterNode(PASSWORD);
    const url = withPassword(node.url);
    await expect(RedisStore.open(url)).rejects.toThrow(/is a cluster: check that all its slots/);
    await expect(RedisStore.open(`${url}/2`)).rejects.toThrow(/only database 0/);
    await node.admin.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
    await node.reports(/cluster_state:ok/);
    const echo = await echoOn(url);
    expect(await echo({ at: "first" })).toEqual({ at: "first" });
    const during = Array.from({ length: 50 }, (_, at) => ({ at }));
    const echoed = Promise.all(during.map(echo));
    await node.stop();
    await node.begin();
    expect(await echoed).toEqual(during);
  });

  it("is reached through a node that does not hold it, and outlasts a failover and a restart", async () => {
    const [entry, owner, replica] = await Promise.all([1, 2, 3].map(() => startClusterNode(PASSWORD)));
    await entry.admin.call("CLUSTER", "ADDSLOTS", 0);
    await owner.admin.call("CLUSTER", "ADDSLOTSRANGE", 1, 16383);
    for (const [one, other] of [
      [entry, owner],
      [entry, replica],
      [owner, replica],
    ])
      await one.admin.call("CLUSTER", "MEET", "127.0.0.1", other.port, other.busPort);
    await vi.waitFor(async () => replica.admin.cluster("REPLICATE", await owner.admin.cluster("MYID")), PATIENCE);
    await Promise.all([entry, owner, replica].map((node) => node.reports(/cluster_state:ok/)));
    const echo = await echoOn(withPassword(entry.url));
    expect(await echo({ at: "first" })).toEqual({ at: "first" });
    expect(await entry.admin.dbsize()).toBe(0);
    await owner.stop();
    const during = echo({ at: "failover" });
    await replica.admin.cluster("FAILOVER", "TAKEOVER");
    expect(await during).toEqual({ at: "failover" });
    const many = Array.from({ length: 200 }, (_, at) => ({ at }));
    const echoes = many.map(echo);
    await echoes[0];
    await Promise.all([entry.stop(), replica.stop()]);
    await Promise.all([entry.begin(), replica.begin()]);
    expect(await Promise.all(echoes)).toEqual(many);
  });
});
