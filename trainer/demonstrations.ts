// Episodes that people played, and the decisions in them that were theirs.

import { readReplay } from "../server/disk/files.js";
import { isPerson } from "../server/formats/agent-names.js";
import { unkeptEpisode } from "../server/formats/replay-files.js";
import { AUTOMATIC } from "../server/live/protocol.js";
import { harnessFor, isSuccess, lawsHint, rowOf, type SftRequest, wordedExamples } from "../server/replays/sft.js";
import { episodeFiles } from "../server/viewer/replay-index.js";
import { InputError } from "../sim/errors.js";
import type { RecordedDecision, Replay } from "../sim/replay/format.js";

export interface Demonstration {
  readonly file: string;
  readonly replay: Replay;
  readonly outcome: "success" | "failure" | "interrupted";
  /** The decisions of every `person` seat, without those that the viewer answered automatically. */
  readonly decisions: readonly RecordedDecision[];
}

/** Yields episodes one at a time, since a folder may not fit in memory. It skips those in which no person decided anything. */
export function* readDemonstrations(path: string): Generator<Demonstration> {
  // Only runs leave replays out, and no person plays in a run.
  for (const file of episodeFiles(path).filter((each) => !unkeptEpisode(each))) {
    const replay = readReplay(file);
    const people = replay.team.flatMap((seat, index) => (isPerson(seat) ? replay.scenario.agents[index]?.name : []));
    const decisions = replay.decisions.filter(
      ({ agent, policyVersion }) => people.includes(agent) && policyVersion !== AUTOMATIC,
    );
    const outcome = replay.interrupted ? "interrupted" : isSuccess(replay) ? "success" : "failure";
    if (decisions.length > 0) yield { file, replay, outcome, decisions };
  }
}

/** People's decisions as fine-tuning rows, like `sftRows`. A person is sent no prompt, so one is built for each decision. */
export async function* demonstrationRows(path: string, request: SftRequest): AsyncGenerator<string> {
  const harness = await harnessFor(request);
  let count = 0;
  for (const { file, replay, outcome, decisions } of readDemonstrations(path)) {
    if (request.successful && outcome !== "success") continue;
    const own = new Set(decisions);
    const examples = await wordedExamples(file, replay, harness, request, (decision) => own.has(decision));
    count += examples.length;
    yield examples.map(rowOf).join("");
  }
  if (count > 0) return;
  const which = request.successful ? " in a successful episode" : "";
  throw new InputError(
    `${path} has no decision that a person made${which}. Play one with cohabit serve.${lawsHint(request)}`,
  );
}
