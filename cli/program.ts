// Each command imports heavy modules inside its action, so that --help and usage errors are fast.
import { Command } from "commander";
import { VERSION } from "../server/version.js";
import { agentCommand } from "./agent.js";
import { benchCommand } from "./bench.js";
import { checkCommand } from "./check.js";
import { compareCommand } from "./compare.js";
import { exportCommand } from "./export.js";
import { forkCommand } from "./fork.js";
import { harnessCommand } from "./harness.js";
import { importCommand } from "./import.js";
import { lawsCommand } from "./laws.js";
import { note } from "./output.js";
import { policyServerCommand } from "./policy-server.js";
import { probeCommand } from "./probe.js";
import { runCommand } from "./run.js";
import { serveCommand } from "./serve.js";
import { studyCommand } from "./study.js";
import { trainCommand } from "./train.js";
import { verifyCommand } from "./verify.js";
import { viewCommand } from "./view.js";
import { whyCommand } from "./why.js";
import { workerCommand } from "./worker.js";

const COMMANDS: readonly (() => Command)[] = [
  runCommand,
  viewCommand,
  trainCommand,
  studyCommand,
  lawsCommand,
  compareCommand,
  whyCommand,
  checkCommand,
  verifyCommand,
  forkCommand,
  exportCommand,
  harnessCommand,
  probeCommand,
  serveCommand,
  agentCommand,
  policyServerCommand,
  workerCommand,
  importCommand,
  benchCommand,
];

function reportThroughMain(command: Command, parents: string): void {
  const name = `${parents} ${command.name()}`.trim();
  command
    .exitOverride()
    .configureOutput({ outputError: (text) => note(text.trimEnd()) })
    .showHelpAfterError(`See ${name} --help.`);
  for (const child of command.commands) reportThroughMain(child, name);
}

export function program(): Command {
  const root = new Command("cohabit")
    .description("A fast, exact physics simulator of homes in which agents cooperate by talking")
    .version(VERSION);
  for (const make of COMMANDS) root.addCommand(make());
  reportThroughMain(root, "");
  return root;
}
