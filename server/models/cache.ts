// A cache of model replies on disk. Each is a file of its own, so that any number of runs can share the folder.
import { mkdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import type { ChatReply } from "../../agents/llm/model.js";
import { writing } from "../../scenarios/disk/errors.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { carriedReasoning, fieldChanges, tokens, toolCall } from "../../sim/replay/format.js";
import { digestOf } from "../disk/names.js";

const FLAG = "--llm-cache";

const replySchema = z.object({
  text: z.string(),
  reasoning: z.string().optional(),
  toolCalls: z.array(toolCall).optional(),
  carried: carriedReasoning.optional(),
  isCutOff: z.boolean().optional(),
  tokens: tokens.optional(),
  timeouts: z.int().min(1).optional(),
  changedFields: fieldChanges.optional(),
});

export class ReplyCache {
  constructor(private readonly folder: string) {}

  /** The cached reply, or undefined if it is missing or damaged. */
  async read(key: unknown): Promise<ChatReply | undefined> {
    try {
      return replySchema.parse(JSON.parse(await readFile(this.pathOf(key), "utf8")));
    } catch {
      return undefined;
    }
  }

  write(key: unknown, reply: ChatReply): void {
    const path = this.pathOf(key);
    writing(path, () => mkdirSync(dirname(path), { recursive: true }), FLAG);
    writeAtomically(path, JSON.stringify(reply), { flag: FLAG });
  }

  private pathOf(key: unknown): string {
    const digest = digestOf(key);
    return join(this.folder, digest.slice(0, 2), `${digest.slice(2)}.json`);
  }
}
