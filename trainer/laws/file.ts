import { Document, visit } from "yaml";
import type { Law } from "../../agents/harness/laws.js";

/** The text of a file for `--laws`: YAML if the path's ending says so, and otherwise JSON. */
export function lawsFileText(path: string, laws: readonly Law[]): string {
  const contents = { format: "cohabit-laws", version: 1, laws };
  if (!/\.ya?ml$/i.test(path)) return `${JSON.stringify(contents, null, 2)}\n`;
  const document = new Document(contents, { aliasDuplicateObjects: false });
  visit(document, {
    Map(key, node, { length }) {
      if (key === "value" && length > 1) node.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}
