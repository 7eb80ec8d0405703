// A graph's forward and backward passes, with its weights as inputs.
import { inBatches, type Threads } from "../../server/executor/executor.js";
import { type Block, blocksOf, mapBlocks, scoreBlocks, scoresOf } from "../../server/network/blocks.js";
import { providerOf } from "../../server/network/devices.js";
import { type Graph, gradientName, type Parameter, weightsOf } from "../../server/network/graph.js";
import { INPUT, OUTPUT } from "../../server/network/network.js";
import { openSession, type Placement, type Session, type Tensor } from "../../server/network/runtime.js";
import { type Inputs, type Outputs, SharedFloats, ThreadedSession } from "./threaded-session.js";

const SLOPES = "slopes";
/** Threads hand back a whole gradient for each block, so a large network's blocks go to them this many numbers at a time. */
const MAX_PENDING_FLOATS = 8_000_000;

export interface PassPlacement extends Placement {
  /** Threads among which to share the blocks. They are used only for the CPU, and give the same numbers as one thread. */
  readonly workers?: Threads;
}

interface Threaded {
  readonly threads: number;
  readonly forwards: ThreadedSession;
  readonly backwards: ThreadedSession;
  readonly memory: SharedFloats;
}

/** A pass lasts until the next `run` of its `Passes`. */
export interface Pass {
  /** For each decision, a number for each of its options. */
  readonly outputs: readonly Float32Array[];
  /** Takes the loss's derivative for each output, and returns its derivative for each weight. */
  gradient(slopes: readonly ArrayLike<number>[]): Promise<Float32Array>;
}

/** A block's slopes, with 0 for its padding. */
function slopesOf({ members, options }: Block, slopes: readonly ArrayLike<number>[]): Tensor {
  const data = new Float32Array(members.length * options);
  for (const [line, member] of members.entries()) data.set(slopes[member]!, line * options);
  return { data, dims: [members.length, options] };
}

export class Passes {
  private constructor(
    private readonly parameters: readonly Parameter[],
    private readonly width: number,
    private readonly forwards: Session,
    private readonly backwards: Session,
    private readonly threaded: Threaded | undefined,
  ) {}

  /** `graph` is changed in place, and cannot be used again. `width` is the number of input features. */
  static async open(graph: Graph, width: number, placement: PassPlacement): Promise<Passes> {
    const workers = providerOf(placement.device) === "cpu" ? placement.workers : undefined;
    const forwards = await openSession(graph.model(), placement);
    const threadedForwards = workers && new ThreadedSession(graph.model(), workers);
    graph.differentiate(SLOPES);
    const threaded = workers && {
      threads: workers.count,
      forwards: threadedForwards!,
      backwards: new ThreadedSession(graph.model(), workers),
      memory: new SharedFloats(),
    };
    return new Passes(graph.parameters, width, forwards, await openSession(graph.model(), placement), threaded);
  }

  async run(weights: Float32Array, decisions: readonly Float32Array[]): Promise<Pass> {
    const fed = Object.fromEntries(
      this.parameters.map((each) => [each.name, { data: weightsOf(weights, each), dims: each.dims }]),
    );
    if (this.threaded) return this.runInThreads(this.threaded, fed, decisions, weights.length);
    const forward = async (block: Block): Promise<Float32Array> =>
      (await this.forwards.run({ ...fed, [INPUT]: block }))[OUTPUT]!;
    return {
      outputs: await scoreBlocks(decisions, this.width, forward),
      gradient: async (slopes) => {
        const gradient = new Float32Array(weights.length);
        await mapBlocks(decisions, this.width, (block) => this.addGradient(gradient, fed, block, slopes));
        return gradient;
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.forwards.close(), this.backwards.close()]);
  }

  private async runInThreads(
    { threads, forwards, backwards, memory }: Threaded,
    fed: Inputs,
    decisions: readonly Float32Array[],
    size: number,
  ): Promise<Pass> {
    memory.clear();
    const blocks = blocksOf(decisions, this.width, (length) => memory.allocate(length));
    const inputs = blocks.map(({ data, dims }) => ({ [INPUT]: { data, dims } }));
    const outputs = (await forwards.runAll(fed, inputs)).map((each) => each[OUTPUT]!);
    return {
      outputs: scoresOf(decisions, blocks, outputs),
      gradient: async (slopes) => {
        const gradient = new Float32Array(size);
        const calls = blocks.map((block, index) => ({ ...inputs[index], [SLOPES]: slopesOf(block, slopes) }));
        for (const some of inBatches(calls, Math.max(threads, Math.floor(MAX_PENDING_FLOATS / size))))
          for (const parts of await backwards.runAll(fed, some)) this.addParts(gradient, parts);
        return gradient;
      },
    };
  }

  private async addGradient(
    gradient: Float32Array,
    fed: Record<string, Tensor>,
    block: Block,
    slopes: readonly ArrayLike<number>[],
  ): Promise<void> {
    this.addParts(gradient, await this.backwards.run({ ...fed, [INPUT]: block, [SLOPES]: slopesOf(block, slopes) }));
  }

  private addParts(gradient: Float32Array, parts: Outputs): void {
    for (const { name, offset, size } of this.parameters) {
      const part = parts[gradientName(name)]!;
      for (let i = 0; i < size; i++) gradient[offset + i]! += part[i]!;
    }
  }
}
