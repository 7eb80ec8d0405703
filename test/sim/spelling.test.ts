import { expect, it } from "vitest";
import { z } from "zod";
import { parseWith, suggestion } from "../../sim/errors.js";

const TALK = "on off scrambled";

it.each<[string, string, string | undefined]>([
  ...["no", "No", "n", "false", "0", "none", "of", "OFF", "disabled"].map((word) => [word, TALK, "off"] as never),
  ...["yes", "true", "1", "ON", "enabled"].map((word) => [word, TALK, "on"] as never),
  ["scrambeld", TALK, "scrambled"],
  ["unscrambled", TALK, undefined],
  ["x", TALK, undefined],
  ["ok", TALK, undefined],
  ["no", "on in within", undefined],
  ["off", "on in within", undefined],
  ["all", "train val test", undefined],
  ["dev", "train val test", undefined],
  ["tst", "train val test", "test"],
  ["null", "idle rhp", undefined],
  ["cpu", "gpu", undefined],
  ["cup", "cpu cuda", "cpu"],
  ["unguided", "guided open", undefined],
  ["noncentralised", "centralised", undefined],
  ["centralized", "decentralised", undefined],
  ["decentralized", "centralised decentralised", "decentralised"],
  ["unfilled", "filled", undefined],
  ["is_not_clean", "is_clean", undefined],
  ["is_powered_off", "is_powered_on", undefined],
  ["PowerOf", "PowerOn PowerOff", "PowerOff"],
  ["minTokens", "maxTokens", undefined],
  ["next_to", "nextTo", "nextTo"],
  ["ndoe", "node", "node"],
  ["nside", "inside", "inside"],
  ["eliver", "deliver", "deliver"],
])("for %s among %s, suggests %s", (given, known, meant) => {
  expect(suggestion(given, known.split(" "))).toBe(meant ? ` Did you mean "${meant}"?` : "");
});

it("suggests off for a false in a file", () => {
  expect(() => parseWith(z.enum(TALK.split(" ")), false)).toThrow('Did you mean "off"?');
});
