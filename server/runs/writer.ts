import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { writeError, writing } from "../../scenarios/disk/errors.js";
import { renameFile } from "../../scenarios/disk/write.js";
import { readBytes } from "../disk/files.js";
import { MAX_ROWS_BYTES } from "../disk/json-lines.js";
import {
  jsonText,
  type Output,
  OutputFolder,
  REPLY_CACHE_FOLDER,
  type Resuming,
  removeLeftovers,
  storedWork,
} from "../disk/output-folder.js";
import { shardFolders } from "../disk/shards.js";
import { LOST_FILE, moveLosses } from "../formats/lost-episodes.js";
import {
  type EpisodeRow,
  MANIFEST_FILE,
  type Manifest,
  REPLAYS_FOLDER,
  ROWS_FILE,
  readManifest,
  readRows,
} from "../formats/run-folder.js";
import { differences } from "../formats/run-terms.js";

export function runOutput(folder: string, manifest: Manifest, { unverifiable, resume }: Resuming): Output<Manifest> {
  return {
    ...{ folder, kind: "run", marker: MANIFEST_FILE, unverifiable, resume },
    read: () => readManifest(folder),
    differences: (stored) => differences(stored, manifest),
  };
}

/** Adds episodes to a run folder, new or unfinished. */
export class RunWriter {
  private readonly folder: string;
  private readonly rowsPath: string;

  private constructor(private readonly output: OutputFolder<Manifest>) {
    this.folder = output.path;
    this.rowsPath = join(output.path, ROWS_FILE);
  }

  /** Opens and locks a run folder, and moves in the episodes of any shards. */
  static async open(folder: string, manifest: Manifest, resuming: Resuming, onWait: () => void): Promise<RunWriter> {
    const output = runOutput(folder, manifest, resuming);
    storedWork(output);
    const shards = shardFolders(folder).flatMap((shard) => {
      const own = storedWork(runOutput(shard, manifest, resuming));
      return own ? { shard, own } : [];
    });
    const writer = new RunWriter(await OutputFolder.open(output, onWait));
    try {
      writer.prepare(manifest);
      const held = new Set(shards.length > 0 ? writer.finishedRows().map(({ id }) => id) : []);
      for (const { shard, own } of shards)
        await writer.gather(await RunWriter.open(shard, own, resuming, onWait), held);
      return writer;
    } catch (error) {
      await writer.close();
      throw error;
    }
  }

  /** Aborted if another command takes the folder. */
  get lost(): AbortSignal {
    return this.output.lock.signal;
  }

  close(): Promise<void> {
    return this.output.lock.release();
  }

  /** The listed episodes whose replays are whole. Replays are not flushed, so a power cut can leave one short. */
  finishedRows(): EpisodeRow[] {
    return readRows(this.folder).filter((row) => this.hasReplayOf(row));
  }

  append(rows: readonly EpisodeRow[]): void {
    if (rows.length === 0) return;
    this.output.lock.check();
    const text = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
    try {
      appendFileSync(this.rowsPath, text);
    } catch (error) {
      this.dropTornLine();
      throw writeError(this.rowsPath, error);
    }
  }

  /** Call after `close`. Removes a run with no episode, so that a corrected command can use the same --out. */
  discardIfEmpty(): void {
    const { folder } = this;
    if (existsSync(this.rowsPath) || readdirSync(join(folder, REPLAYS_FOLDER)).length > 0) return;
    writing(folder, () => {
      rmdirSync(join(folder, REPLAYS_FOLDER));
      rmSync(join(folder, LOST_FILE), { force: true });
      rmSync(join(folder, MANIFEST_FILE));
      if (this.output.isNew && readdirSync(folder).length === 0) rmdirSync(folder);
    });
  }

  /** Whether the folder has all of the replay that the row says it kept. */
  private hasReplayOf({ replay, bytes, kept }: EpisodeRow): boolean {
    return kept === false || statSync(join(this.folder, replay), { throwIfNoEntry: false })?.size === bytes;
  }

  /** Moves in a shard's episodes, except those already `held`. If this is interrupted, the rest are moved next time. */
  private async gather(part: RunWriter, held: Set<string>): Promise<void> {
    const [folder, shard] = [this.folder, part.folder];
    try {
      this.record(readManifest(shard), readManifest(folder));
      const offered = readRows(shard).filter(({ id }) => !held.has(id));
      for (const { replay } of offered.filter((row) => row.kept !== false && part.hasReplayOf(row)))
        writing(folder, () => renameFile(join(shard, replay), join(folder, replay)));
      const rows = offered.filter((row) => this.hasReplayOf(row));
      for (const { id } of rows) held.add(id);
      this.append(rows);
      moveLosses(shard, folder);
      // Keep the shard's cached replies: they are paid for, and its unfinished episodes can use them.
      const replies = join(shard, REPLY_CACHE_FOLDER);
      if (existsSync(replies))
        writing(folder, () => cpSync(replies, join(folder, REPLY_CACHE_FOLDER), { recursive: true }));
      // Delete the manifest last, so that an interrupted cleanup leaves a folder that is still a valid run.
      for (const name of [REPLY_CACHE_FOLDER, REPLAYS_FOLDER, ROWS_FILE, MANIFEST_FILE])
        writing(shard, () => rmSync(join(shard, name), { recursive: true, force: true }));
    } finally {
      await part.close();
    }
    for (const empty of [shard, dirname(shard)]) if (readdirSync(empty).length === 0) rmdirSync(empty);
  }

  /** Removes half a row left by a kill or a full disk, which would corrupt the next. It is rebuilt from its replay. */
  private dropTornLine(): void {
    const { rowsPath } = this;
    if (!existsSync(rowsPath)) return;
    const bytes = readBytes(rowsPath, MAX_ROWS_BYTES);
    const whole = bytes.lastIndexOf("\n") + 1;
    if (whole < bytes.length) writing(rowsPath, () => truncateSync(rowsPath, whole));
  }

  private record(manifest: Manifest, earlier: Manifest | undefined): void {
    const episodes = Math.max(manifest.episodes, earlier?.episodes ?? 0);
    const repeats = Math.max(manifest.repeats, earlier?.repeats ?? 0);
    if (episodes !== earlier?.episodes || repeats !== earlier.repeats)
      this.output.save(MANIFEST_FILE, jsonText({ ...(earlier ?? manifest), episodes, repeats }));
  }

  private prepare(manifest: Manifest): void {
    this.record(manifest, this.output.stored);
    const replays = join(this.folder, REPLAYS_FOLDER);
    writing(replays, () => mkdirSync(replays, { recursive: true }));
    removeLeftovers(replays);
    this.dropTornLine();
  }
}
