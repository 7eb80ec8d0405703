// A skill that a plugin declares once is known to every part that speaks of skills.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../agents/drive.js";
import { type Facts, Match, member, type Prompt, promptFor } from "../../agents/index.js";
import { understand } from "../../agents/talk/understand.js";
import folding from "../../docs/folding.mjs";
import { findFamily } from "../../scenarios/index.js";
import { applyPlugin } from "../../scenarios/plugin/index.js";
import { init, type Observation, parseReplay, type Replay, verifyReplay } from "../../sim/index.js";
import { declarationOf, skillsWhere } from "../../sim/skills/registry.js";
import { sentenceFor } from "../../trainer/laws/wording.js";
import { actionsFor } from "../../viewer/live/actions.js";
import { ReplayTimeline } from "../../viewer/replay/timeline.js";

const throughJson = (value) => JSON.parse(JSON.stringify(value));
const PAINT = { name: "Paint", description: "Paint it.", state: "is_painted", value: true, result: "painted" };

/** The first decision at which the agent chose Fold, and the whole episode. */
let first: { towel: string; observation: Observation; options: readonly string[]; prompt: Prompt; facts: Facts };
let replay: Replay;

beforeAll(async () => {
  await init();
  await applyPlugin(folding);
  const match = Match.start(findFamily("folding")!.scenario("val", 0), [member("scripted"), member("scripted")]);
  await drive(match, {
    observe(decision, _seat, { command }) {
      if (first || !command.startsWith("Fold[")) return;
      const { observation, options } = decision;
      const towel = command.slice("Fold[".length, -1);
      first = { towel, observation, options, prompt: promptFor(decision), facts: decision.facts(command) };
    },
  });
  replay = parseReplay(throughJson(match.replay()));
});

describe("the skill of docs/folding.mjs", () => {
  it("is the code in the docs", () => {
    const read = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    expect(read("docs/plugins.md")).toContain(`\`\`\`js\n${read("docs/folding.mjs")}\`\`\``);
  });

  it("is in options, prompts and facts", () => {
    expect(first.observation.options).toContain(`Fold[${first.towel}]`);
    expect(first.prompt.system).toContain("Fold[object or furniture]: Fold something that you hold or stand by.");
    expect(first.facts).toMatchObject({ skill: "Fold", fitsGoal: true, unchanged: true });
  });

  it("is planned with and spoken of by scripted agents", () => {
    expect(replay.result.success).toBe(true);
    expect(verifyReplay(replay)).toBeUndefined();
    const said = replay.events.flatMap((event) => (event.type === "message" ? event.text : [])).join(" ");
    expect(said).toMatch(/ fold(ed)? towel_/);
    expect(understand("Please fold towel_1. I folded towel_2.")).toEqual([
      { kind: "request", subjects: ["towel_1"], skill: "Fold" },
      { kind: "done", subjects: ["towel_2"], skill: "Fold" },
    ]);
  });

  it("is in the wording of laws", () => {
    expect(sentenceFor("avoid", { skill: "Fold", partnerClaimed: true })).toBe(
      "Do not fold the laundry if your partner has claimed it.",
    );
  });

  // A page loads no plugins. Renaming the skill makes it unknown to this thread's registry too.
  const renamed = (value) => JSON.parse(JSON.stringify(value).replace(/"Fold(?=["[])/g, '"Crease'));

  it("is offered on the play page, near or far", () => {
    const { towel, observation, options } = renamed(first);
    const skills = renamed(first.observation.briefing.skills.map(declarationOf));
    expect(actionsFor(towel, undefined, observation, skills, options)).toContainEqual({
      words: `Fold up ${towel}`,
      commands: [`Crease[${towel}]`],
    });
    expect(actionsFor(towel, undefined, observation, skills, [])).toContainEqual({
      words: `Go and fold up ${towel}`,
      commands: [`Navigate[${towel}]`, `Crease[${towel}]`],
    });
  });

  it("is described in a replay", () => {
    const timeline = new ReplayTimeline(parseReplay(renamed(replay)));
    expect(timeline.skill("Crease")?.kind).toBe("change");
    expect(timeline.verbOf({ skill: "Crease" }, "verb")).toBe("fold");
    expect(timeline.verbOf({ skill: "Crease" }, "past")).toBe("folded");
  });
});

describe("a plugin's skill", () => {
  it.each([
    [{ kind: "talk" }, /kind: Choose from: change, open/],
    [{ words: { verb: "Paint." } }, /words\.verb: Use small letters/],
    [{ words: { verb: "clean" } }, /mistake Paint for Clean/],
    [{ achieves: "is_on_top" }, /No predicate named "is_on_top" has the state "is_painted"/],
  ])("is refused with %j", async (keys, message) => {
    await expect(applyPlugin(({ addSkill }) => addSkill({ ...PAINT, ...keys }))).rejects.toThrow(message);
  });

  it("is called by its name, and not spoken of, if it declares no words", async () => {
    await applyPlugin(({ addSkill }) => addSkill(PAINT));
    expect(sentenceFor("avoid", { skill: "Paint" })).toBe("Do not use Paint.");
    expect(understand("I painted pot_1.")).toEqual([]);
  });
});

it("keeps the verbs of released dialogue", () => {
  expect(skillsWhere(({ words }) => words.verb)).toEqual([
    "Open",
    "Close",
    "Clean",
    "Fill",
    "Pour",
    "PowerOn",
    "PowerOff",
    "Give",
    "Press",
    "Release",
    "Carry",
    "Fold",
  ]);
});
