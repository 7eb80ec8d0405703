interface FileFlags {
  readonly team?: readonly string[];
  readonly harness?: string;
  readonly laws?: string;
  readonly plugin?: readonly string[];
}

/** What a command's flags may name as files to read, so that its `--out` can be kept from replacing them. */
export function filesNamedBy({ team = [], harness, laws, plugin = [] }: FileFlags): (string | undefined)[] {
  return [harness, laws, ...plugin, ...team.map((agent) => agent.replace(/^(?:js|onnx):/, ""))];
}
