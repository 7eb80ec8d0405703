import { beforeAll, expect, it } from "vitest";
import { drive } from "../../agents/drive.js";
import { encoderFor, featureNames } from "../../agents/features/encoder.js";
import { type Decision, Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { init } from "../../sim/index.js";

beforeAll(init);

// The encoder shares a fact between options that agree in its scope. A fact with too wide a scope would show here.
it.each(["transport", "household", "coop"])(
  "encodes each option of %s with the facts that it has on its own",
  async (family) => {
    const names = featureNames();
    const encode = encoderFor(names);
    let compared = 0;
    const observe = (decision: Decision) => {
      const together = encode(decision);
      decision.options.forEach((option, index) => {
        const facts: Record<string, unknown> = decision.facts(
          option === "Continue[]" ? decision.observation.doing! : option,
        );
        const wrong = names.filter((name, column) => {
          const fact = Math.fround(Math.max(-1000, Math.min(1000, Number(facts[name]))));
          return name in facts && together[index * names.length + column] !== fact;
        });
        if (wrong.length > 0) expect.fail(`${option} at tick ${decision.observation.tick} has the wrong ${wrong}.`);
        compared++;
      });
    };
    for (let index = 0; index < 3; index++) {
      const match = Match.start(findFamily(family)!.scenario("val", index), [member("scripted"), member("random")]);
      await drive(match, { observe, until: (steps) => steps === 80 });
    }
    expect(compared).toBeGreaterThan(1000);
  },
);
