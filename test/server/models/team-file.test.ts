import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { shippedFile } from "../../../server/network/model-file.js";
import { seatsOf } from "../../../server/team/seats.js";
import { folderWith } from "../../cli/support.js";

afterEach(() => vi.unstubAllEnvs());

const seatsIn = (text: string, name = "team.yaml") => seatsOf({ team: [join(folderWith({ [name]: text }), name)] });

it("a team file's paths may start with ~", () => {
  const home = folderWith({
    "mine.yaml": "extends: react",
    "laws.yaml": "- Be brief.",
    "agent.mjs": "export default () => 'Done[]';",
    "net.onnx": readFileSync(shippedFile("trained")),
    "model/config.json": "{}",
  });
  vi.stubEnv("HOME", home);
  vi.stubEnv("USERPROFILE", home);
  const seats = seatsIn(`seats:
  - { agent: "js:~/agent.mjs", harness: ~/mine.yaml, laws: ~/laws.yaml }
  - onnx:~/net.onnx
  - lm:~/model
`);
  expect(seats).toMatchObject([
    { file: join(home, "agent.mjs"), harness: { name: "mine", laws: [{ text: "Be brief." }] } },
    { digest: seatsOf({ team: ["trained"] })[0]!.digest },
    { loaded: { base: join(home, "model") } },
  ]);
});

it("a deeply nested JSON team file is refused", () => {
  const deep = "[".repeat(20_000) + "]".repeat(20_000);
  const team = `{"seats": [{"agent": "llm:m", "sampling": {"extra": {"a": ${deep}}}}]}`;
  expect(() => seatsIn(team, "team.json")).toThrow(/team\.json:1: This is nested more than 64 deep/);
});
