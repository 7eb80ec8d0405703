// Measures what ordinary English costs a built-in partner: tsx bench/dialogue.ts [FAMILY] [TASKS] [SPLIT]
// Two `scripted` agents play each task, and the first one's messages are reworded before the second hears them.
import { beginTurn, freshControllerState } from "../agents/controller.js";
import { member } from "../agents/index.js";
import { atOnce } from "../agents/policy.js";
import { readingsOf } from "../agents/talk/readings.js";
import { findFamily, type Split } from "../scenarios/index.js";
import { type DecisionNotes, Episode, init, type Replay, type Scenario } from "../sim/index.js";
import { Random } from "../sim/random.js";
import { parseCommand } from "../sim/skills/command.js";
import { withSeats } from "../sim/validation/define.js";
import { type Detail, reworded } from "./rewording.js";

const [family = "household", count = "200", split = "val"] = process.argv.slice(2);
const scripted = member("scripted");
const choose = atOnce(scripted.policy)!;

/** The speaker remembers what it meant, as a person would, and only the simulator gets the other words. */
function play(scenario: Scenario, index: number, detail: Detail | undefined): Replay {
  const episode = new Episode(withSeats(scenario, [scripted, scripted]));
  const names = episode.scenario.agents.map(({ name }) => name);
  const states = names.map((_, seat) => freshControllerState(episode.seed, seat, scenario.id));
  const random = Random.of("rewording", index);
  while (episode.status === "running") {
    const commands: Record<string, string> = {};
    const notes: Record<string, DecisionNotes> = {};
    for (const name of episode.due) {
      const observation = episode.observe(name);
      const turn = beginTurn(states[names.indexOf(name)]!, scripted.harness, observation);
      const order = turn.conclude(turn.automatic ? { command: turn.automatic } : choose(turn.decision));
      const { skill, text } = parseCommand(order.command)!;
      const isReworded = detail && skill === "Talk" && name === names[0];
      commands[name] = isReworded ? `Talk[${reworded(text, observation, random, detail)}]` : order.command;
      notes[name] = order.notes;
    }
    episode.step(commands, { notes });
  }
  return episode.replay();
}

const mean = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0) / values.length;

/** The mean of paired differences, with its 95% interval. */
function difference(ticks: readonly number[], base: readonly number[]): string {
  const gaps = ticks.map((value, task) => value - base[task]!);
  const error = Math.sqrt(mean(gaps.map((gap) => (gap - mean(gaps)) ** 2)) / (gaps.length - 1));
  const percent = (value: number): string => ((100 * value) / mean(base)).toFixed(1);
  return `${percent(mean(gaps))}% ± ${percent(1.96 * error)}`;
}

await init();
const WORDINGS = {
  templates: undefined,
  "English, with furniture": "furniture",
  "English, rooms only": "room",
} as const;
const results = Object.keys(WORDINGS).map(() => ({
  ticks: [] as number[],
  success: [] as number[],
  taken: [] as number[],
}));
for (let index = 0; index < Number(count); index++) {
  const scenario = findFamily(family)!.scenario(split as Split, index);
  for (const [at, detail] of Object.values(WORDINGS).entries()) {
    const replay = play(scenario, index, detail);
    const { ticks, success, taken } = results[at]!;
    ticks.push(replay.result.ticks);
    success.push(Number(replay.result.success));
    for (const { readings } of readingsOf(replay))
      for (const { seat, heard } of readings) if (seat === 1) taken.push(Number(heard.length > 0));
  }
}
console.table(
  Object.fromEntries(
    Object.keys(WORDINGS).map((wording, at) => {
      const { ticks, success, taken } = results[at]!;
      const row = {
        success: mean(success).toFixed(3),
        ticks: Math.round(mean(ticks)),
        understood: mean(taken).toFixed(3),
      };
      return [wording, { ...row, "against templates": difference(ticks, results[0]!.ticks) }];
    }),
  ),
);
console.log(`Furniture against rooms only: ${difference(results[1]!.ticks, results[2]!.ticks)}`);
