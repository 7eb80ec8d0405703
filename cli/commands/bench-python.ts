// The part of `cohabit bench` that shows how near Python's vector environment comes to the bare simulator.
import type { BenchRequest } from "../../server/bench/bench.js";
import { note, print } from "../terminal/output.js";
import { type BenchPart, whole } from "./bench-networks.js";

export async function pythonPart(request: BenchRequest, signal: AbortSignal): Promise<BenchPart> {
  const { benchPython, ENVIRONMENTS } = await import("../../server/bench/python.js");
  const result = await benchPython(request, { signal, onNotice: note });
  const { decisions, run, python, ratio, ratios } = result;
  const range = `from ${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  const rows = [
    ["", "decisions a second", "ratio"],
    ["run --team random", whole(run), ""],
    [`SeatVectorEnv(${ENVIRONMENTS}) and its server`, whole(python), `${ratio.toFixed(2)}, ${range}`],
  ];
  return {
    json: { python: result },
    async print() {
      const { textTable } = await import("../terminal/tables.js");
      print(`One agent on ${request.scenario}: ${whole(decisions)} random decisions a round`, "", textTable(rows, [1]));
    },
  };
}
