// Decisions have different numbers of options, but a tensor is rectangular. Decisions of similar size share a block, and
// each is padded with copies of its first option, which leave the network's max pooling unchanged.
import type { Tensor } from "./runtime.js";

export interface BlockLimits {
  /** The rows of padding in a block: as many as cost about the same as one more call of the runtime. */
  readonly maxPadding: number;
  readonly maxRows: number;
}

/** The limits for the compact network on a CPU, where larger blocks fall out of the processor's cache. */
const DEFAULT_LIMITS: BlockLimits = { maxPadding: 128, maxRows: 2048 };

export interface Block extends Tensor {
  /** For each row of the block, the index of its decision. */
  readonly members: readonly number[];
  /** The number of options in each row, padding included. */
  readonly options: number;
}

/** Returns an array of `length` numbers, which need not be zeroed. */
export type Allocator = (length: number) => Float32Array;

function blockOf(
  decisions: readonly Float32Array[],
  members: readonly number[],
  width: number,
  allocate: Allocator,
): Block {
  const length = decisions[members[0]!]!.length;
  const data = allocate(members.length * length);
  members.forEach((member, line) => {
    const own = decisions[member]!;
    const end = (line + 1) * length;
    data.set(own, line * length);
    // The first copy is of the first option, and each further one doubles the padding.
    const padding = end - length + own.length;
    if (padding < end) data.copyWithin(padding, end - length, end - length + width);
    for (let at = padding + width; at < end; at += at - padding) {
      data.copyWithin(at, padding, padding + Math.min(at - padding, end - at));
    }
  });
  return { data, dims: [members.length, length / width, width], members, options: length / width };
}

/** The members of each block. A decision is its options' features, one option after another. */
function groupsOf(
  decisions: readonly Float32Array[],
  width: number,
  { maxPadding, maxRows } = DEFAULT_LIMITS,
): number[][] {
  const longestFirst = decisions.map((_, index) => index).sort((a, b) => decisions[b]!.length - decisions[a]!.length);
  const groups: number[][] = [];
  let [options, padding] = [0, Infinity];
  for (const index of longestFirst) {
    const own = decisions[index]!.length / width;
    padding += options - own;
    if (padding > maxPadding || groups.at(-1)!.length * options >= maxRows) {
      groups.push([]);
      [options, padding] = [own, 0];
    }
    groups.at(-1)!.push(index);
  }
  return groups;
}

/** Groups decisions into padded blocks. */
export function blocksOf(decisions: readonly Float32Array[], width: number, allocate: Allocator): Block[] {
  return groupsOf(decisions, width).map((members) => blockOf(decisions, members, width, allocate));
}

/** Buffers that no call of `mapBlocks` is using. A new buffer for each block would make V8 collect garbage often. */
const spareBuffers: Float32Array[] = [];

/** Calls `use` with each block in turn. The blocks share one buffer, so a block's data lasts only until its call settles. */
export async function mapBlocks<Result>(
  decisions: readonly Float32Array[],
  width: number,
  use: (block: Block) => Promise<Result>,
  limits?: BlockLimits,
): Promise<Result[]> {
  let buffer = spareBuffers.pop() ?? new Float32Array(0);
  const allocate: Allocator = (length) => {
    if (buffer.length < length) buffer = new Float32Array(length);
    return buffer.subarray(0, length);
  };
  const results: Result[] = [];
  for (const members of groupsOf(decisions, width, limits))
    results.push(await use(blockOf(decisions, members, width, allocate)));
  spareBuffers.push(buffer);
  return results;
}

/** Splits the blocks' outputs into each decision's scores, without the padding. */
export function scoresOf(
  decisions: readonly Float32Array[],
  blocks: readonly Block[],
  outputs: readonly Float32Array[],
): Float32Array[] {
  const scores = Array<Float32Array>(decisions.length);
  blocks.forEach(({ members, options, dims }, place) => {
    members.forEach((member, line) => {
      const start = line * options;
      scores[member] = outputs[place]!.subarray(start, start + decisions[member]!.length / dims[2]!);
    });
  });
  return scores;
}

/** Runs the blocks one after another, and returns each decision's scores. */
export async function scoreBlocks(
  decisions: readonly Float32Array[],
  width: number,
  run: (block: Block) => Promise<Float32Array>,
): Promise<Float32Array[]> {
  const blocks: Block[] = [];
  const outputs = await mapBlocks(decisions, width, (block) => {
    blocks.push(block);
    return run(block);
  });
  return scoresOf(decisions, blocks, outputs);
}
