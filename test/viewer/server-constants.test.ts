import { expect, it } from "vitest";
import { MEMBER_NAMES } from "../../agents/team.js";
import { isCustomAgent } from "../../server/formats/agent-names.js";
import { isBuiltIn } from "../../viewer/common/server-constants.js";

it("the viewer and the server agree on which agents are built in", () => {
  const others = ["trained", "learner", "onnx:a", "llm:a", "lm:a", "js:a", "py:a", "remote", "person", "personal"];
  for (const policy of [...MEMBER_NAMES, ...others])
    expect(isBuiltIn({ policy }), policy).toBe(!isCustomAgent({ policy }));
});
