// The reply cache of a command that has no output folder to keep it in.
import { randomBytes } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isTeamFile } from "../../server/formats/agent-names.js";
import type { ModelSettings } from "../../server/models/settings.js";
import type { TeamRequest } from "../../server/team/seats.js";
import { interruptibly } from "./interrupt.js";
import { note } from "./output.js";
import { commandWith, stoppedBy } from "./resume.js";

/**
 * Gives `work` a fresh cache unless the flags name one, since an earlier command's replies may have come from other weights.
 * The cache is removed when the work is done. If the work is stopped, it is kept, and the user is told how to use it.
 */
export async function withFreshReplyCache<Flags extends ModelSettings & TeamRequest, Result>(
  flags: Flags,
  work: (flags: Flags) => Promise<Result>,
): Promise<Result> {
  // A server is named by --llm-url or in a team file. Without one there is nothing to cache.
  const mayHaveServer = flags.llmUrl !== undefined || flags.team?.some(isTeamFile);
  if (flags.llmCache !== undefined || !mayHaveServer) return work(flags);
  const llmCache = join(tmpdir(), `cohabit-replies-${randomBytes(6).toString("hex")}`);
  const advice = `To go on without paying for the same replies again, run:${commandWith(["--llm-cache", llmCache])}`;
  const exit = (): never => {
    if (existsSync(llmCache)) note(`Stopped. ${advice}`);
    process.exit();
  };
  const result = await interruptibly((signal) => {
    signal.addEventListener("abort", exit);
    return work({ ...flags, llmCache });
  }).catch((error) => Promise.reject(existsSync(llmCache) ? stoppedBy(error, advice) : error));
  rmSync(llmCache, { recursive: true, force: true });
  return result;
}
