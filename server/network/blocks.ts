// Decisions have different numbers of options, but a tensor is rectangular. Decisions of similar size share a block, and
// each is padded with copies of its first option, which leave the network's max pooling unchanged.
import type { Tensor } from "./runtime.js";

/** One more call of the runtime costs about as much as this many rows. */
const ROWS_WORTH_A_CALL = 128;
/** Larger blocks fall out of the processor's cache. */
const MAX_ROWS = 2048;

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
    const start = line * length;
    data.set(own, start);
    for (let at = own.length; at < length; at += width) data.copyWithin(start + at, start, start + width);
  });
  return { data, dims: [members.length, length / width, width], members, options: length / width };
}

/** Groups decisions into padded blocks. A decision is its options' features, one option after another. */
export function blocksOf(
  decisions: readonly Float32Array[],
  width: number,
  allocate: Allocator = (length) => new Float32Array(length),
): Block[] {
  const longestFirst = decisions.map((_, index) => index).sort((a, b) => decisions[b]!.length - decisions[a]!.length);
  const groups: number[][] = [];
  let [options, padding] = [0, Infinity];
  for (const index of longestFirst) {
    const own = decisions[index]!.length / width;
    padding += options - own;
    if (padding > ROWS_WORTH_A_CALL || groups.at(-1)!.length * options >= MAX_ROWS) {
      groups.push([]);
      [options, padding] = [own, 0];
    }
    groups.at(-1)!.push(index);
  }
  return groups.map((members) => blockOf(decisions, members, width, allocate));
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
  blocks: readonly Block[],
  run: (block: Block) => Promise<Float32Array>,
): Promise<Float32Array[]> {
  const outputs: Float32Array[] = [];
  for (const block of blocks) outputs.push(await run(block));
  return scoresOf(decisions, blocks, outputs);
}
