// The base harness's prompt templates, and the validation and rendering of any template.
import Mustache, { type TemplateSpans } from "mustache";
import { z } from "zod";
import { quote, suggestion } from "../../sim/errors.js";

const VARIABLES = [
  "name",
  "partners",
  "canTalk",
  "instruction",
  "skills",
  "commands",
  "skillNames",
  "abilities",
  "laws",
  "format",
  "replyForm",
  "toolCalls",
  "rooms",
  "furniture",
  "notes",
  "time",
  "surroundings",
  "unsearched",
  "objects",
  "hearsay",
  "dialogue",
  "history",
  "status",
  "team",
  "plan",
  "hints",
  "options",
  "thoughts",
] as const;
export type Variable = (typeof VARIABLES)[number];

const MAX_TEMPLATE_LENGTH = 20_000;
const DEEPEST_SECTION = 8;

export const SYSTEM = `You are {{name}}, at work in a house{{#partners}} together with {{partners}}{{/partners}}.
You know only what you have seen or been told.{{#partners}} You all act at the same time, and you are scored as a team.{{/partners}}

Task: {{instruction}}

Your commands:
{{skills}}
{{#abilities}}
{{abilities}}
{{/abilities}}

Use names exactly as they are listed. Explore rooms to find objects. Give Done[] only when the whole task is finished.
{{#canTalk}}
Talk when it saves work: divide the job, pass on what you find, and ask for what you cannot do. Short sentences with exact names are understood best, such as "I found OBJECT on FURNITURE in ROOM.", "I searched ROOM.", "I will take OBJECT.", "Please clean OBJECT." and "I put OBJECT on FURNITURE."
{{/canTalk}}
{{#laws}}

Keep these laws, and name any that guides you, as in "Law 1":
{{laws}}
{{/laws}}`;

export const SITUATION = `Rooms and furniture:
{{rooms}}

Objects, as you last saw them:
{{objects}}
{{#plan}}

The team's plan: {{plan}}
{{/plan}}
{{#dialogue}}

Dialogue:
{{dialogue}}
{{/dialogue}}
{{#history}}

Your last commands:
{{history}}
{{/history}}

{{#team}}
{{team}}
{{/team}}
{{status}}
{{#hints}}
{{hints}}
{{/hints}}`;

/** The templates of `notes` put what never changes first, then the notes, which grow at their end, and the present last. */
export const NOTES_SYSTEM = `You are {{name}}, at work in a house{{#partners}} with {{partners}}. You all act at the same time, and are scored as a team{{/partners}}.

Task: {{instruction}}

Your commands:
{{commands}}
{{#abilities}}
{{abilities}}
{{/abilities}}

Use names exactly as they are listed. Give Done[] only when the whole task is finished.
{{#canTalk}}
Talk when it saves work: divide the job, pass on what you find, and ask for what you cannot do. Keep it short.
{{/canTalk}}
{{#laws}}

Keep these laws, and name any that guides you, as in "Law 1":
{{laws}}
{{/laws}}

{{replyForm}}`;

export const NOTES_SITUATION = `Furniture (closed unless your notes say open):
{{furniture}}
{{#plan}}

The team's plan: {{plan}}
{{/plan}}

Your notes, oldest first. Each thing is as you last saw it:
{{notes}}

Now, at {{time}}:
{{#team}}
{{team}}
{{/team}}
{{surroundings}}
{{status}}
{{#hints}}
{{hints}}
{{/hints}}`;

/** As the situation of `notes`, with no heading for the furniture where that is withheld. */
export const VISION_SITUATION = NOTES_SITUATION.replace(/^.*\n{{furniture}}\n/, "{{#furniture}}\n$&{{/furniture}}\n");

/** For native tool calls, where the functions describe the commands. Without them, as in a plan, the commands are listed. */
export const TOOLS_SYSTEM = `You are {{name}}, at work in a house{{#partners}} with {{partners}}. You all act at the same time, and are scored as a team{{/partners}}.

Task: {{instruction}}

{{#toolCalls}}
You act by calling tools, one at a time.
{{/toolCalls}}
{{^toolCalls}}
Your commands:
{{commands}}
{{/toolCalls}}
{{#abilities}}
{{abilities}}
{{/abilities}}
Use names exactly as they are listed. Explore rooms to find objects. Use Done only when the whole task is finished.
{{#canTalk}}
Your partners hear only what you say with Talk. Talk when it saves work: divide the job, pass on what you find, and ask for what you cannot do. Keep it short.
{{/canTalk}}
{{#laws}}

Keep these laws, and name any that guides you, as in "Law 1":
{{laws}}
{{/laws}}`;

/** The conversation shows the latest commands, so `history` holds only those from before it. */
export const TOOLS_SITUATION = SITUATION.replace("Your last commands:", "Earlier commands:").replace(
  "{{objects}}",
  "{{objects}}\n{{#hearsay}}\n{{hearsay}}\n{{/hearsay}}",
);

export const NOTES_QUESTION = `{{#options}}
Options:
{{options}}

{{/options}}
What do you do next?`;

export const QUESTION = `{{#options}}
Options:
{{options}}

{{/options}}
{{format}}`;

export const PLANNING = `Before anyone moves, the team agrees on a plan: who searches which rooms, who handles what, and in what order.
{{#plan}}If the team's plan above is good, reply with the one word AGREED. If not, reply with a better plan.{{/plan}}{{^plan}}Propose one.{{/plan}}
Use at most four sentences, and no command.`;

export const DELIBERATION = `Several thinkers considered this decision, each alone:

{{thoughts}}

Check each one's reasoning against what you know. The most common answer may be wrong, and so may all of them: if so, work it out afresh.`;

/** The HeavySkill method as a prompt, which a model follows by itself within one reply. */
export function heavySkillText(thinkers: number): string {
  return `Heavy thinking. When the next command is not obvious, work in two stages before you answer.
1. Think apart. Write ${thinkers} short lines of reasoning, numbered. Start each afresh from what you know, try a different approach in each, and end each with the command that it leads to.
2. Deliberate. Read them as if others had written them. Note where they differ, and check each claim against what you have seen and heard. A majority is a hint and no proof. If all are flawed, reason it out again.
Then give one final answer, in the form asked for.`;
}

function faultIn(spans: TemplateSpans, depth = 0): string | undefined {
  if (depth > DEEPEST_SECTION) return `Sections are nested more than ${DEEPEST_SECTION} deep.`;
  for (const [type, name, , , inner] of spans) {
    if (type === "text" || type === "!" || type === "=") continue;
    if (type === ">" || !VARIABLES.includes(name as Variable)) {
      return `There is no variable ${quote(name)}.${suggestion(name, VARIABLES) || ` Use: ${VARIABLES.join(", ")}.`}`;
    }
    const fault = Array.isArray(inner) ? faultIn(inner, depth + 1) : undefined;
    if (fault) return fault;
  }
  return undefined;
}

function faultOf(template: string): string | undefined {
  try {
    return faultIn(Mustache.parse(template));
  } catch (error) {
    return `This template cannot be read: ${(error as Error).message}.`;
  }
}

export const templateSchema = z
  .string()
  .max(MAX_TEMPLATE_LENGTH, { abort: true })
  .superRefine((template, context) => {
    const message = faultOf(template);
    if (message) context.addIssue({ code: "custom", message });
  });

/** Renders a template. Values are inserted as plain text: they are not escaped, or read as templates. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  return Mustache.render(template, values, undefined, { escape: String }).trim();
}
