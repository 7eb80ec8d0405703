import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import fc from "fast-check";
import { ModelProtoSchema } from "onnx-buf";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { describe, expect, it } from "vitest";
import { Batcher } from "../../../server/network/batcher.js";
import { isCustom } from "../../../server/network/contract.js";
import { decodeNetwork, encodeNetwork } from "../../../server/network/model-file.js";
import { randomNetwork } from "../../../server/network/network.js";
import { InputError } from "../../../sim/errors.js";
import { Random } from "../../../sim/random.js";
import { cohabit, expectRefusal, folderWith, hashesOf, json, readJson } from "../../cli/support.js";

const network = randomNetwork(["wanted", "distance", "skill=Grasp"], 4, Random.of("file"));
const bytes = encodeNetwork(network);

function withMetadata(change: (about: object) => object | undefined): Uint8Array {
  const model = fromBinary(ModelProtoSchema, bytes);
  const about = change(JSON.parse(model.metadataProps[0].value));
  model.metadataProps = about ? [{ ...model.metadataProps[0], value: JSON.stringify(about) }] : [];
  return toBinary(ModelProtoSchema, model);
}

describe("a model file", () => {
  it("gives back the network", () => expect(decodeNetwork(bytes)).toEqual(network));

  it("runs in ONNX Runtime by itself", async () => {
    const features = Float32Array.of(1, 2, 0, 0, 5, 1);
    const session = await InferenceSession.create(bytes);
    const { logits } = await session.run({ features: new Tensor(features, [1, 2, 3]) });
    const batcher = await Batcher.open(network);
    expect(logits.dims).toEqual([1, 2]);
    expect([...logits.data]).toEqual(
      [...(await batcher.score(features)).logits].map((value) => expect.closeTo(value, 6)),
    );
    await Promise.all([session.release(), batcher.close()]);
  });

  it("is refused, or unchanged, whichever byte is damaged and wherever it is cut", () => {
    const place = fc.nat(bytes.length - 1);
    const flipped = fc
      .tuple(place, fc.nat(7))
      .map(([at, bit]) => bytes.map((byte, index) => (index === at ? byte ^ (1 << bit) : byte)));
    const check = (damaged: Uint8Array): void => {
      let opened: unknown;
      try {
        opened = decodeNetwork(damaged);
      } catch (error) {
        return void expect(error).toBeInstanceOf(InputError);
      }
      // With the checksum's own name damaged, the file counts as a custom network, whose graph is still whole.
      if (isCustom(opened)) expect(Buffer.from(damaged).includes('"checksum"')).toBe(false);
      else expect(opened).toEqual(network);
    };
    fc.assert(
      fc.property(
        fc.oneof(
          flipped,
          place.map((end) => bytes.slice(0, end)),
        ),
        check,
      ),
      { seed: 1, numRuns: 600 },
    );
  });

  it.each([
    ["text", new TextEncoder().encode("version https://git-lfs.github.com/spec/v1"), /not an ONNX model/],
    ["nothing", new Uint8Array(), /not an ONNX model/],
    ["another program's model", withMetadata(() => undefined), /does not name the facts/],
    ["a later version", withMetadata((about) => ({ ...about, version: 2 })), /version 2 .* Upgrade Cohabit/],
    ["other facts", withMetadata((about) => ({ ...about, features: ["a", "b", "c"] })), /checksum is wrong/],
    ["another size", withMetadata((about) => ({ ...about, hidden: 5 })), /read\.weight is not 3 by 5/],
    ["NaN", encodeNetwork({ ...network, weights: network.weights.map(() => Number.NaN) }), /not numbers/],
  ])("is refused with the reason when it holds %s", (_, file, reason) =>
    expect(() => decodeNetwork(file)).toThrow(reason),
  );
});

describe("onnx:FILE", () => {
  it("plays the same episodes on any number of threads, and records its probabilities", async () => {
    const cwd = folderWith({ "net.onnx": bytes });
    const line = "run transport-small --team onnx:net.onnx,scripted --episodes 4";
    const one = await json(cwd, `${line} --workers 1 --out one`);
    expect(hashesOf(await json(cwd, `${line} --workers 2 --out two`))).toEqual(hashesOf(one));
    const [first] = readJson(one.episodes[0].replay).decisions;
    expect(first.probabilities).toHaveLength(first.options.length);
    expect(first.policyVersion).toBe(readJson(cwd, "one", "manifest.json").team[0].digest);

    writeFileSync(join(cwd, "net.onnx"), encodeNetwork(randomNetwork(network.features, 4, Random.of("another"))));
    await expectRefusal(cohabit(cwd, "run --failed-from one"), /onnx:net\.onnx is not the network that played one/);
  });

  it("is refused when it reads an unknown fact, overflows, is missing or has no options to read", async () => {
    const huge = encodeNetwork({ ...network, weights: network.weights.map(() => 1e30) });
    const cwd = folderWith({
      "new.onnx": encodeNetwork({ ...network, features: ["wanted", "smell", "distance"] }),
      "huge.onnx": huge,
    });
    const run = (team: string) => cohabit(cwd, `run transport-small --episodes 1 --team ${team}`);
    await expectRefusal(run("onnx:new.onnx"), /new\.onnx reads the fact "smell", which this version of Cohabit lacks/);
    await expectRefusal(run("onnx:huge.onnx"), /overflows/);
    await expectRefusal(run("onnx:gone.onnx"), /Cannot read .*gone\.onnx/);
    await expectRefusal(run("onnx:huge.onnx --track open"), /needs the options/);
  });
});
