import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../sim/errors.js";
import { writeError, writing } from "./errors.js";
import { isFolder, readBytes } from "./files.js";
import { type LockListeners, lockFolder } from "./folder-lock.js";
import { MAX_ROWS_BYTES } from "./json-lines.js";
import {
  type EpisodeRow,
  isRun,
  MANIFEST_FILE,
  type Manifest,
  namesIn,
  REPLAYS_FOLDER,
  ROWS_FILE,
  readManifest,
  readRows,
} from "./run-folder.js";
import { differences } from "./run-terms.js";
import { isLeftover, writeAtomically } from "./save.js";
import { SHARDS_FOLDER, shardFolders } from "./shards.js";

/** The manifest of the run that is already there, if there is one and it has the same terms. */
export function earlierRun(folder: string, manifest: Manifest): Manifest | undefined {
  if (!existsSync(folder)) return undefined;
  if (!isFolder(folder)) throw new InputError(`${folder} is a file. Give --out a folder.`);
  if (namesIn(folder).every((name) => name === SHARDS_FOLDER)) return undefined;
  if (!isRun(folder)) throw new InputError(`${folder} holds other files. Give --out a new or empty folder.`);
  const earlier = readManifest(folder);
  const found = differences(earlier, manifest);
  if (found.length === 0) return earlier;
  throw new InputError(`${folder} holds a different run: ${found.join("; ")}. Choose another --out.`);
}

/** Holds a run folder, new or unfinished, for one run at a time. */
export class RunWriter {
  private readonly rowsPath: string;

  private constructor(
    private readonly folder: string,
    private readonly isNew: boolean,
    readonly close: () => Promise<void>,
  ) {
    this.rowsPath = join(folder, ROWS_FILE);
  }

  static async open(folder: string, manifest: Manifest, listeners: LockListeners): Promise<RunWriter> {
    // Once to refuse before touching anything, and again under the lock in case another run came first.
    earlierRun(folder, manifest);
    const shards = shardFolders(folder).flatMap((shard) => {
      const own = earlierRun(shard, manifest);
      return own ? { shard, own } : [];
    });
    const isNew = writing(folder, () => mkdirSync(folder, { recursive: true })) !== undefined;
    const writer = new RunWriter(folder, isNew, await lockFolder(folder, listeners));
    try {
      writer.prepare(manifest, earlierRun(folder, manifest));
      const held = new Set(shards.length > 0 ? writer.finishedRows().map(({ id }) => id) : []);
      for (const { shard, own } of shards) await writer.gather(shard, own, held, listeners);
      return writer;
    } catch (error) {
      await writer.close();
      throw error;
    }
  }

  /** The listed episodes whose replays are whole. Replays are not flushed, so a power cut can leave one short. */
  finishedRows(): EpisodeRow[] {
    return readRows(this.folder).filter((row) => this.hasReplayOf(row));
  }

  append(rows: readonly EpisodeRow[]): void {
    if (rows.length === 0) return;
    const text = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
    try {
      appendFileSync(this.rowsPath, text);
    } catch (error) {
      this.dropTornLine();
      throw writeError(this.rowsPath, error);
    }
  }

  /** After `close`, removes a run that has no episode, so that a mistake can be put right with the same --out. */
  discardIfEmpty(): void {
    const { folder } = this;
    if (existsSync(this.rowsPath) || readdirSync(join(folder, REPLAYS_FOLDER)).length > 0) return;
    writing(folder, () => {
      rmdirSync(join(folder, REPLAYS_FOLDER));
      rmSync(join(folder, MANIFEST_FILE));
      if (this.isNew && readdirSync(folder).length === 0) rmdirSync(folder);
    });
  }

  private hasReplayOf({ replay, bytes }: EpisodeRow): boolean {
    return statSync(join(this.folder, replay), { throwIfNoEntry: false })?.size === bytes;
  }

  /** Moves in a shard's episodes that are not `held`. If that is cut short, the rest are moved next time. */
  private async gather(shard: string, own: Manifest, held: Set<string>, listeners: LockListeners): Promise<void> {
    const { folder } = this;
    const part = await RunWriter.open(shard, own, listeners);
    try {
      this.record(own, readManifest(folder));
      const offered = readRows(shard).filter(({ id }) => !held.has(id));
      for (const { replay } of offered.filter((row) => part.hasReplayOf(row)))
        writing(folder, () => renameSync(join(shard, replay), join(folder, replay)));
      const rows = offered.filter((row) => this.hasReplayOf(row));
      for (const { id } of rows) held.add(id);
      this.append(rows);
      // The manifest goes last, so that what is left is always a run.
      for (const name of [REPLAYS_FOLDER, ROWS_FILE, MANIFEST_FILE])
        writing(shard, () => rmSync(join(shard, name), { recursive: true, force: true }));
    } finally {
      await part.close();
    }
    for (const empty of [shard, dirname(shard)]) if (readdirSync(empty).length === 0) rmdirSync(empty);
  }

  /** A kill or a full disk can leave half a row, which would spoil the next one. Its replay gives it back. */
  private dropTornLine(): void {
    const { rowsPath } = this;
    if (!existsSync(rowsPath)) return;
    const bytes = readBytes(rowsPath, MAX_ROWS_BYTES);
    const whole = bytes.lastIndexOf("\n") + 1;
    if (whole < bytes.length) writing(rowsPath, () => truncateSync(rowsPath, whole));
  }

  private record(manifest: Manifest, earlier: Manifest | undefined): void {
    const { folder } = this;
    const episodes = Math.max(manifest.episodes, earlier?.episodes ?? 0);
    const repeats = Math.max(manifest.repeats, earlier?.repeats ?? 0);
    if (episodes !== earlier?.episodes || repeats !== earlier.repeats) {
      const text = `${JSON.stringify({ ...(earlier ?? manifest), episodes, repeats }, null, 2)}\n`;
      writeAtomically(join(folder, MANIFEST_FILE), text, { flush: true });
    }
  }

  private prepare(manifest: Manifest, earlier: Manifest | undefined): void {
    const { folder } = this;
    this.record(manifest, earlier);
    const replays = join(folder, REPLAYS_FOLDER);
    writing(replays, () => {
      mkdirSync(replays, { recursive: true });
      for (const place of [folder, replays]) {
        for (const name of readdirSync(place).filter(isLeftover)) rmSync(join(place, name), { force: true });
      }
    });
    this.dropTornLine();
  }
}
