// Each command imports heavy modules inside its action, so that --help and usage errors are fast.
import { Command } from "commander";
import { VERSION } from "../server/process/version.js";
import { agentCommand } from "./commands/agent.js";
import { benchCommand } from "./commands/bench.js";
import { checkCommand } from "./commands/check.js";
import { compareCommand } from "./commands/compare.js";
import { controlsCommand } from "./commands/controls.js";
import { crossPlayCommand } from "./commands/cross-play.js";
import { exportCommand } from "./commands/export.js";
import { forkCommand } from "./commands/fork.js";
import { harnessCommand } from "./commands/harness.js";
import { importCommand } from "./commands/import.js";
import { lawsCommand } from "./commands/laws.js";
import { mcpCommand } from "./commands/mcp.js";
import { policyServerCommand } from "./commands/policy-server.js";
import { probeCommand } from "./commands/probe.js";
import { runCommand } from "./commands/run.js";
import { serveCommand } from "./commands/serve.js";
import { studyCommand } from "./commands/study.js";
import { trainCommand } from "./commands/train.js";
import { verifyCommand } from "./commands/verify.js";
import { viewCommand } from "./commands/view.js";
import { whyCommand } from "./commands/why.js";
import { workerCommand } from "./commands/worker.js";
import { note } from "./terminal/output.js";

const COMMANDS: readonly (() => Command)[] = [
  runCommand,
  viewCommand,
  trainCommand,
  studyCommand,
  lawsCommand,
  compareCommand,
  controlsCommand,
  crossPlayCommand,
  whyCommand,
  checkCommand,
  verifyCommand,
  forkCommand,
  exportCommand,
  harnessCommand,
  probeCommand,
  serveCommand,
  mcpCommand,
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
