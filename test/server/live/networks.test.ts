import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { featureNames } from "../../../agents/features/encoder.js";
import { readReplay } from "../../../server/disk/files.js";
import { encodeNetwork, shippedFile } from "../../../server/network/model-file.js";
import { versionOf } from "../../../server/network/network.js";
import { openRunner } from "../../../server/network/runner.js";
import { ModelFile } from "../../../server/policy-server/files.js";
import { ModelStore } from "../../../server/policy-server/store.js";
import { cohabit, expectRefusal, flat, folderWith, json } from "../../cli/support.js";
import { networkOf } from "../policy-server/support.js";
import { clientOf, hosted } from "./support.js";

const [FIRST, SECOND] = [1, 2].map((seed) => networkOf(seed, featureNames()));

// Known weights stand in for those that ship.
vi.mock("../../../server/process/version.js", async (original) => ({
  ...(await original()),
  PACKAGE_FOLDER: (await import("../../cli/support.js")).folderWith({ "agents/trained.onnx": "" }),
}));
writeFileSync(shippedFile("trained"), encodeNetwork(networkOf(1, featureNames())));

describe("the network that ships", () => {
  it("can be asked for by a client of any server", async () => {
    const server = await hosted();
    const ending = await (await clientOf(server.url)).play(() => "Done[]", { open: { team: ["remote", "trained"] } });
    const { team, scenario, decisions } = server.saved(ending);
    const own = decisions.filter(({ agent }) => agent === scenario.agents[1].name);
    expect([ending.interrupted, team[1].policy]).toEqual([undefined, "trained"]);
    expect(new Set(own.map(({ policyVersion }) => policyVersion))).toEqual(new Set([versionOf(FIRST)]));
  });

  it.each([
    ["trained", "trained"],
    ["best=trained", "best"],
  ])("is given to a policy server as %s", async (argument, name) => {
    const store = new ModelStore((network) => openRunner(network, {}));
    await new ModelFile(argument).loadInto(store);
    expect(store.list()).toMatchObject([{ names: [name], version: versionOf(FIRST) }]);
  });
});

it("a fork plays on with a network's own weights, and with others only if they are named", async () => {
  const cwd = folderWith({ "flat.yaml": flat(), "net.onnx": encodeNetwork(FIRST) });
  const team = "--team onnx:net.onnx,scripted";
  const [{ replay, hash }] = (await json(cwd, `run flat.yaml ${team} --out run`)).episodes;
  const line = "fork --decision 0 --out fork.json";
  expect(await json(cwd, line, replay)).toMatchObject({ hash });

  writeFileSync(join(cwd, "net.onnx"), encodeNetwork(SECOND));
  const changed = new RegExp(`net.onnx was version ${versionOf(FIRST)} .* now ${versionOf(SECOND)}. Give --team`);
  await expectRefusal(cohabit(cwd, line, replay), changed);
  await json(cwd, `${line} ${team}`, replay);
  expect(readReplay(join(cwd, "fork.json")).decisions[0].policyVersion).toBe(versionOf(SECOND));
});
