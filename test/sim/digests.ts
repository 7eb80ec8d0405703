import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseScenario, type Replay } from "../../sim/index.js";
import { play, type Scripts } from "../support/play.js";

/** An episode that depends on no generator or policy. Each agent's commands run in turn, and then it is done. */
export interface Digest {
  hash: string;
  seed: number;
  commands: Scripts;
  scenario: unknown;
}

export const FIXTURES = join(import.meta.dirname, "fixtures");
export const DIGEST_FILES = readdirSync(FIXTURES).sort();

export const readDigest = (file: string): Digest => JSON.parse(readFileSync(join(FIXTURES, file), "utf8"));

export const playDigest = ({ scenario, commands, seed }: Digest): Replay =>
  play(parseScenario(scenario), commands, { seed }).replay;
