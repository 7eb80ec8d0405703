import { type Command, InvalidArgumentError, Option } from "commander";
import { withModelFlags } from "./model.js";

function analystName(text: string): string {
  if (text === "rules" || /^ll?m:\S/.test(text)) return text;
  throw new InvalidArgumentError("Give rules, or llm: or lm: and a model's name.");
}

/** Adds --analyst, and the model flags unless the command has them. Call it after any `withModelFlags`. */
export function withAnalystFlags(command: Command): Command {
  const analyst = new Option(
    "--analyst <rules|llm:MODEL>",
    "what diagnoses the episodes' errors; lm:MODEL needs no server (default: rules, or a model that is being trained)",
  );
  command.addOption(analyst.argParser(analystName).helpGroup("Options:"));
  return command.options.some(({ long }) => long === "--llm-url") ? command : withModelFlags(command);
}
