// A graph's forward and backward passes, with its weights as inputs.
import { type Block, mapBlocks, scoreBlocks } from "../../server/network/blocks.js";
import { type Graph, gradientName, type Parameter, weightsOf } from "../../server/network/graph.js";
import { INPUT, OUTPUT } from "../../server/network/network.js";
import { openSession, type Placement, type Session, type Tensor } from "../../server/network/runtime.js";

const SLOPES = "slopes";

export interface Pass {
  /** For each decision, a number for each of its options. */
  readonly outputs: readonly Float32Array[];
  /** Takes the loss's derivative for each output, and returns its derivative for each weight. */
  gradient(slopes: readonly ArrayLike<number>[]): Promise<Float32Array>;
}

export class Passes {
  private constructor(
    private readonly parameters: readonly Parameter[],
    private readonly width: number,
    private readonly forwards: Session,
    private readonly backwards: Session,
  ) {}

  /** `graph` is changed in place, and cannot be used again. `width` is the number of input features. */
  static async open(graph: Graph, width: number, placement: Placement): Promise<Passes> {
    const forwards = await openSession(graph.model(), placement);
    graph.differentiate(SLOPES);
    return new Passes(graph.parameters, width, forwards, await openSession(graph.model(), placement));
  }

  async run(weights: Float32Array, decisions: readonly Float32Array[]): Promise<Pass> {
    const fed = Object.fromEntries(
      this.parameters.map((each) => [each.name, { data: weightsOf(weights, each), dims: each.dims }]),
    );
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

  private async addGradient(
    gradient: Float32Array,
    fed: Record<string, Tensor>,
    block: Block,
    slopes: readonly ArrayLike<number>[],
  ): Promise<void> {
    const { members, options } = block;
    const data = new Float32Array(members.length * options);
    for (const [line, member] of members.entries()) data.set(slopes[member]!, line * options);
    const parts = await this.backwards.run({
      ...fed,
      [INPUT]: block,
      [SLOPES]: { data, dims: [members.length, options] },
    });
    for (const { name, offset, size } of this.parameters) {
      const part = parts[gradientName(name)]!;
      for (let i = 0; i < size; i++) gradient[offset + i]! += part[i]!;
    }
  }
}
