// Opens the analyst that --analyst names, with the model flags that go with it.
import type { Model } from "../../agents/llm/model.js";
import { isModel } from "../../server/formats/agent-names.js";
import type { ModelSettings } from "../../server/models/settings.js";
import { seatsOf, type TeamRequest } from "../../server/team/seats.js";
import { InputError, quote } from "../../sim/errors.js";
import type { Analyst } from "./analyst.js";
import { diagnoseByModel } from "./llm.js";
import { diagnoseByRules } from "./rules.js";

/** Named as the flags are, so that a command can pass its flags directly. */
export interface AnalystSettings extends ModelSettings, Pick<TeamRequest, "llmUrl" | "temperature" | "maxTokens"> {
  /** The command's output folder, if it has one, in which a model's replies are cached. */
  readonly folder?: string;
}

export function modelAnalyst(name: string, model: Model): Analyst {
  return { name, model, diagnose: (trace) => diagnoseByModel(model, trace), close: async () => {} };
}

/** Opens an analyst, which the caller must close. No server is contacted until the first diagnosis. */
export async function openAnalyst(name = "rules", settings: AnalystSettings = {}): Promise<Analyst> {
  if (name === "rules") return { name, diagnose: async (trace) => diagnoseByRules(trace), close: async () => {} };
  if (!isModel({ policy: name })) throw new InputError(`There is no analyst ${quote(name)}. Give rules or llm:MODEL.`);
  const { llmUrl, temperature, maxTokens, folder } = settings;
  const [seat] = seatsOf({ team: [name], llmUrl, temperature, maxTokens });
  // The HTTP client is slow to load, and the rules do not need it.
  const models = new (await import("../../server/models/models.js")).Models(settings, folder);
  return { ...modelAnalyst(name, models.modelFor(seat!)), usage: models.usage, close: () => models.close() };
}
