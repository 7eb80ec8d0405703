interface FileFlags {
  readonly team?: readonly string[];
  readonly harness?: string;
  readonly laws?: string;
  readonly plugin?: readonly string[];
}

/** The input files that a command's flags may name, so that `--out` can be stopped from overwriting them. */
export function filesNamedBy({ team = [], harness, laws, plugin = [] }: FileFlags): (string | undefined)[] {
  return [harness, laws, ...plugin, ...team.map((agent) => agent.replace(/^(?:js|onnx):/, ""))];
}
