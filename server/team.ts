import { existsSync } from "node:fs";
import type { Harness } from "../agents/harness/schema.js";
import { parseHarness, SHIPPED_HARNESSES, shippedHarness } from "../agents/harness/shipped.js";
import { checkTeam as checkMembers, type Member, member } from "../agents/team.js";
import { InputError, suggestion } from "../sim/errors.js";
import type { Track } from "../sim/observation.js";
import type { Conditions } from "../sim/scenario/conditions.js";
import { MAX_AGENTS } from "../sim/scenario/schema.js";
import { readDocument } from "./files.js";

/** A member of a team as plain data, which can go in a manifest or to a worker. */
export interface Seat {
  readonly policy: string;
  readonly harness: Harness;
}

/** What `--harness` names: a shipped harness, or a file. */
export function findHarness(name: string): Harness {
  const shipped = shippedHarness(name);
  if (shipped) return shipped;
  if (existsSync(name)) return readDocument(name, parseHarness);
  const known = SHIPPED_HARNESSES;
  throw new InputError(
    `There is no harness or file named ${JSON.stringify(name)}.${suggestion(name, known)} Give a YAML file, or one of: ${known.join(", ")}.`,
  );
}

export function membersOf(seats: readonly Seat[]): Member[] {
  return seats.map(({ policy, harness }) => member(policy, harness));
}

export function checkTeam(seats: readonly Seat[], track: Track, conditions?: Conditions): void {
  if (seats.length < 1 || seats.length > MAX_AGENTS) {
    throw new InputError(`A team has 1 to ${MAX_AGENTS} members, and this one has ${seats.length}. Change --team.`);
  }
  checkMembers(membersOf(seats), track, conditions);
}
