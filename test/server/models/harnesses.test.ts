import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../../agents/drive.js";
import type { Facts } from "../../../agents/facts/facts.js";
import { SHIPPED_HARNESSES } from "../../../agents/harness/shipped.js";
import { type ChatRequest, Match, type Model, member, modelMember, promptFor } from "../../../agents/index.js";
import { seatCountsOf } from "../../../server/formats/seat-counts.js";
import { init } from "../../../sim/init.js";
import { parseReplay } from "../../../sim/replay/format.js";
import { verifyReplay } from "../../../sim/verify.js";
import { firstDecision, harness, reader, scripted, task, textOf } from "./policy-support.js";

beforeAll(init);

describe("the shipped harness", () => {
  const play = async (name: string, model: Model = reader) =>
    Match.start(
      task("transport-small", 1),
      Array(2).fill(modelMember("llm:m", model, harness({ extends: name }))),
    ).play();
  const firstOption: Model = async ({ schema }) => ({
    text: JSON.stringify({
      command: (schema as { properties: { command: { enum: string[] } } }).properties.command.enum[0],
    }),
  });

  it.each(SHIPPED_HARNESSES)("%s plays an episode that verifies", async (name) => {
    const replay = parseReplay(JSON.parse(JSON.stringify(await play(name, name === "compact" ? firstOption : reader))));
    expect(verifyReplay(replay)).toBeFalsy();
    expect(seatCountsOf(replay)).toMatchObject([{ unreadable: 0 }, { unreadable: 0 }]);
    if (name !== "compact") expect(replay.result.progress).toBeGreaterThan(0);
  });

  it("react neither offers talk nor lets it through", async () => {
    const { asked, model } = scripted((_, count) => (count === 1 ? "Talk[Hello]" : "Wait[]"));
    expect((await firstDecision(model, { extends: "react" })).command).toBe("Wait[]");
    expect(textOf(asked[0]!)).not.toContain("Talk");
  });

  it("coela puts its draft on the menu", async () => {
    const { model } = scripted((request, count) =>
      count === 1 ? "I go left." : /(\d+)\. Talk\[I go left/.exec(textOf(request))![1]!,
    );
    expect(await firstDecision(model, { extends: "coela" })).toMatchObject({
      command: "Talk[I go left.]",
      calls: [{ role: "draft" }, { role: "answer" }],
    });
  });

  it("roco agrees on a plan before anyone moves, and keeps it in view", async () => {
    const { decisions } = await play("roco");
    const moving = decisions.findIndex(({ command }) => !/^(?:Talk|Wait|Continue)/.test(command));
    const said = decisions.slice(0, moving).filter(({ command }) => command.startsWith("Talk"));
    expect(said.map(({ command }) => command)).toEqual(["Talk[We each search.]", "Talk[AGREED]"]);
    expect(decisions.at(-1)!.prompt).toContain('The team\'s plan: "We each search."');
  });

  it("central tells the planner what it has just given the other seat", async () => {
    const { decisions, conditions } = await play("central");
    expect(conditions).toEqual({ control: "centralised" });
    expect(decisions[1]!.prompt).toContain(`is doing ${decisions[0]!.command}`);
  });

  it("compact, in cutting its menu, keeps a move that the task asks for and a room that is left to search", async () => {
    const compact = harness({ extends: "compact" });
    const kinds = [
      ({ skill, fitsGoal, breaksOrder }: Facts) => skill === "Rearrange" && fitsGoal && !breaksOrder,
      ({ skill, searched }: Facts) => skill === "Explore" && !searched,
    ];
    let cuts = 0;
    for (const index of [0, 1, 2]) {
      const match = Match.start(task("household", index), [member("silent"), member("silent")]);
      const observe = (decision) => {
        const { options, facts, observation } = decision;
        const { menu, user } = promptFor({ ...decision, harness: compact });
        cuts += Number(menu.length < options.length);
        for (const isOfKind of kinds) expect(menu.map(facts).some(isOfKind)).toBe(options.map(facts).some(isOfKind));
        const left = /^Unsearched: (.*)\.$/m.exec(user)?.[1]?.split(", ") ?? [];
        expect(left).toEqual(observation.rooms.filter(({ seen }) => seen < 1).map(({ name }) => name));
      };
      await drive(match, { observe });
    }
    expect(cuts).toBeGreaterThan(10);
  });

  it("compact keeps to about 300 tokens", async () => {
    const { decisions } = await play("compact", firstOption);
    expect(Math.max(...decisions.map(({ tokens }) => tokens?.prompt ?? 0))).toBeLessThanOrEqual(350);
  });
});

describe("heavy thinking", () => {
  const isDeliberating = (request: ChatRequest) => textOf(request).includes("Several thinkers");
  const divided = () =>
    scripted((request, count) => {
      if (isDeliberating(request)) return "Thought: All are wrong.\nAction: Wander[]";
      return `Thought: ${"Filler words. ".repeat(500)}Idea ${count}.\nAction: ${count % 2 ? "Wait[]" : "Done[]"}`;
    });

  it("shows each deliberation the thinkers, pruned and shuffled, and lets it answer afresh", async () => {
    const { asked, model } = divided();
    const { command, calls } = await firstDecision(model, { extends: "heavy" });
    expect(command).toBe("Wander[]");
    expect(calls!.map(({ role }) => role)).toEqual([...Array(8).fill("thinker"), ...Array(4).fill("deliberation")]);
    expect(new Set(asked.map(({ seed }) => seed)).size).toBe(12);
    expect(new Set(asked.slice(0, 8).map(textOf)).size).toBe(1);
    const ideas = [...textOf(asked[8]!).matchAll(/Idea (\d)/g)].map(([, number]) => Number(number));
    expect(ideas.toSorted()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(ideas).not.toEqual(ideas.toSorted());
    expect(calls![8]!.tokens.prompt - calls![0]!.tokens.prompt).toBeLessThanOrEqual(1300);
  });

  it("shows a deliberation all that the thinkers saw, however tight the budget", async () => {
    const { asked, model } = divided();
    await firstDecision(model, { extends: "heavy", prompt: { menu: true }, memory: { tokens: 900 } });
    expect(textOf(asked[8]!).replace(/Several thinkers.*work it out afresh\.\n\n/s, "")).toBe(textOf(asked[0]!));
  });

  it("shows a later round the earlier one's conclusions", async () => {
    const { asked, model } = divided();
    await firstDecision(model, { deliberation: { thinkers: 2, deliberations: 1, rounds: 2 } });
    expect(asked.map((request) => textOf(request).includes("All are wrong."))).toEqual([false, false, false, true]);
  });

  it("can deliberate only when the thinkers disagree", async () => {
    const data = { deliberation: { thinkers: 3, when: "disagreement" } };
    expect((await firstDecision(scripted(() => "Wait[]").model, data)).calls).toHaveLength(3);
    expect((await firstDecision(divided().model, data)).calls).toHaveLength(7);
  });

  it("is one call as a skill text", async () => {
    const { asked, model } = scripted(() => "Wait[]");
    await firstDecision(model, { extends: "heavy-text" });
    expect(asked.map(textOf)).toEqual([expect.stringContaining("Think apart. Write 4")]);
  });
});

describe("a harness's", () => {
  it("hooks hint, hide and object once", async () => {
    const hooks = [
      { when: { skill: "Explore" }, action: "hint", text: "Rooms hold things." },
      { when: { skill: "Done" }, action: "hide", text: "Never stop." },
      { when: { skill: "Wait" }, action: "retry", text: "Must you wait?" },
    ];
    const { asked, model } = scripted((_, count) => (count === 1 ? "Done[]" : "Wait[]"));
    const { command, calls, unreadable } = await firstDecision(model, { hooks });
    expect(textOf(asked[0]!)).toContain("Hint: Rooms hold things.");
    expect([command, unreadable, calls!.map(({ problem }) => problem)]).toEqual([
      "Wait[]",
      undefined,
      ["Never stop.", "Must you wait?", undefined],
    ]);
  });

  it("macros run their steps without asking again", async () => {
    const macros = [
      { name: "Hail", parameters: ["words"], description: "Speak, then wait.", steps: ["Talk[$words]", "Wait[]"] },
    ];
    const { asked, model } = scripted((_, count) => (count === 1 ? "Hail[Hello]" : "Done[]"));
    const team = [modelMember("llm:m", model, harness({ tools: { macros } })), member("idle")];
    const own = (await Match.start(task("transport-small"), team).play()).decisions.filter(
      ({ agent }) => agent === "Alice",
    );
    expect(own.map(({ command, macro }) => [command, macro])).toEqual([
      ["Talk[Hello]", "Hail[Hello]"],
      ["Wait[]", undefined],
      ["Done[]", undefined],
    ]);
    expect(asked).toHaveLength(2);
  });

  it("laws are shown, judged where they can be, and counted when cited", async () => {
    const laws = [
      "Be kind.",
      { text: "Do not wait.", avoid: { skill: "Wait" } },
      { text: "Wander.", prefer: { skill: "Wander" } },
    ];
    const replies = ["Wait[]", "Wait[]", "Thought: By Law 1 and law 3.\nAction: Wander[]"];
    const { asked, model } = scripted((_, count) => replies[count - 1] ?? "Done[]");
    const replay = await Match.start(task("transport-small"), [modelMember("llm:m", model, harness({ laws }))]).play();
    expect(textOf(asked[0]!)).toContain("Law 1: Be kind.\nLaw 2: Do not wait.");
    expect(seatCountsOf(replay)![0]!.laws).toEqual([
      { kept: 0, broken: 0, cited: 1 },
      { kept: 2, broken: 2, cited: 0 },
      { kept: 1, broken: 3, cited: 1 },
    ]);
  });
});
