import { InvalidArgumentError, Option } from "commander";

const MAX_SHARDS = 100_000;

function shardIn(text: string): [number, number] {
  const [own = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (own >= 1 && own <= count && count <= MAX_SHARDS) return [own, count];
  throw new InvalidArgumentError(`Give i/n, as in 3/8: i counts from 1 to n, and n is at most ${MAX_SHARDS}.`);
}

export function shardOption(): Option {
  const description = "do only the i-th of n parts; afterwards, the same command without --shard gathers the parts";
  return new Option("--shard <i/n>", description).argParser(shardIn);
}
