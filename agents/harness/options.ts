import { factsOf } from "../facts.js";
import { requestsOf } from "../household/news.js";
import type { Situation } from "../situation.js";
import { talkCommand } from "../talk/statements.js";
import { holds } from "./condition.js";
import type { Harness } from "./schema.js";

/** Offered when hooks have hidden everything else. */
const LAST_RESORT = "Wait[]";

/** What the agent is in the middle of fetching or searching. */
function errandOf({ observation: { doing }, standing }: Situation): string | undefined {
  const [, skill, subject] = /^(Grasp|Explore|Rearrange|Navigate)\[([^,]+).*\]$/.exec(doing ?? "") ?? [];
  return skill !== "Navigate" || standing?.beliefs.things.get(subject!)?.site ? subject : undefined;
}

/** The news, a claim on the errand in hand, and requests for what only a partner can do. */
function thingsToSay(situation: Situation, { tools }: Harness): string[] {
  const { briefing, self } = situation.observation;
  if (!situation.hasPartners || !briefing.skills.includes("Talk")) return [];
  const options = situation.news.length > 0 ? [talkCommand(situation.news, situation.isRoom)] : [];
  const subject = tools.say.includes("claim") ? errandOf(situation) : undefined;
  if (subject && !situation.memory.claims.get(self.name)?.subjects.includes(subject)) {
    options.push(talkCommand([{ kind: "claim", subjects: [subject] }], situation.isRoom));
  }
  const { standing } = situation;
  const requests = standing && tools.say.includes("request") ? requestsOf(situation, standing) : [];
  if (requests.length > 0) options.push(talkCommand(requests, situation.isRoom));
  return options;
}

function placesHeardOf(situation: Situation, { tools }: Harness): string[] {
  if (!tools.goToHeard || situation.memory.reports.size + situation.memory.whereabouts.size === 0) return [];
  const { dropOff, leads } = situation;
  return [...leads, ...(dropOff ? [dropOff] : [])].filter(({ isHearsay }) => isHearsay).map(({ command }) => command);
}

/** The simulator's options and the harness's own, less those that a hook hides. */
export function optionsUnder(harness: Harness, situation: Situation): string[] {
  const options = [...(situation.observation.options ?? [])];
  for (const added of [...placesHeardOf(situation, harness), ...thingsToSay(situation, harness)]) {
    if (!options.includes(added)) options.push(added);
  }
  if (harness.hooks.length === 0) return options;
  const shown = options.filter((option) => !isHidden(harness, situation, option));
  return shown.length > 0 ? shown : [LAST_RESORT];
}

export function isHidden({ hooks }: Harness, situation: Situation, command: string): boolean {
  if (hooks.length === 0) return false;
  const facts = factsOf(situation, command);
  return hooks.some(({ when }) => holds(when, facts));
}
