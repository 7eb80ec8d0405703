// `--shard i/n`: commands that share no memory split one piece of work, each in a folder of its own.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { reading } from "../../scenarios/disk/errors.js";

export const SHARDS_FOLDER = "shards";

/** A shard's number, from 1, and the number of shards. */
export type Shard = readonly [number, number];

export const isInShard = (place: number, [own, count]: Shard = [1, 1]): boolean => place % count === own - 1;

export const shardFolder = (folder: string, [own, count]: Shard): string =>
  join(folder, SHARDS_FOLDER, `${own}-of-${count}`);

export function shardFolders(folder: string): string[] {
  const parent = join(folder, SHARDS_FOLDER);
  const names = existsSync(parent) ? reading(parent, () => readdirSync(parent)).sort() : [];
  return names.filter((name) => /^\d+-of-\d+$/.test(name)).map((name) => join(parent, name));
}
