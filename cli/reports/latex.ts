// Tables as LaTeX. The file compiles by itself, and can also be \input into a paper that loads graphicx.
import { oneLine } from "../terminal/output.js";

/** A cell is text, or a figure with its interval. */
export type Cell = string | readonly [figure: string, interval: string];

export interface Section {
  readonly title: string;
  readonly caption: string;
  /** The first row is the head, and the first column names the rows. */
  readonly rows: readonly (readonly Cell[])[];
}

const ESCAPES: Readonly<Record<string, string>> = {
  "\\": String.raw`\textbackslash{}`,
  "^": String.raw`\textasciicircum{}`,
  "~": String.raw`\textasciitilde{}`,
  "<": String.raw`\textless{}`,
  ">": String.raw`\textgreater{}`,
  "|": String.raw`\textbar{}`,
  '"': String.raw`\texttt{\char34}`,
  "`": String.raw`\textasciigrave{}`,
  "'": String.raw`\textquotesingle{}`,
  // The braces keep two hyphens from joining into a dash.
  "-": "-{}",
};

/** The characters beyond ASCII that pdfLaTeX sets with its default fonts. Any other stops it with an error. */
const TYPESET = /[À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ģĨ-ĭİıĹ-ľŁ-ňŌ-ťŨ-űŴ-ž°±µ·–—‘’“”…€£]/;

/** Makes any text print as itself. A character that pdfLaTeX lacks is shown by its code, as in [U+6A21]. */
export function escapeLatex(text: string): string {
  return oneLine(text)
    .normalize("NFC")
    .replace(/[^A-Za-z\d !()*+,./:;=?@[\]]/gu, (character) => {
      if ("#$%&_{}".includes(character)) return `\\${character}`;
      if (TYPESET.test(character)) return character;
      return ESCAPES[character] ?? `[U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}]`;
    });
}

const figureOf = (text: string): string => escapeLatex(text).replaceAll("-{}", "$-$");

/** A row's figures, and under them a line of their intervals, which keeps the table narrow enough for a page. */
function linesOf(cells: readonly Cell[]): string[] {
  // The braces keep a name that starts with [ or * from being read as an argument of the \\ before it.
  const figures = cells.map((cell) => (typeof cell === "string" ? `{${escapeLatex(cell)}}` : figureOf(cell[0])));
  const intervals = cells.map((cell) =>
    typeof cell === "string" || !cell[1] ? "" : String.raw`{\scriptsize ${figureOf(cell[1])}}`,
  );
  if (!intervals.some(Boolean)) return [String.raw`${figures.join(" & ")} \\`];
  return [String.raw`${figures.join(" & ")} \\[-2pt]`, String.raw`${intervals.join(" & ")} \\[2pt]`];
}

function tableOf({ title, caption, rows: [head = [], ...body] }: Section): string {
  return String.raw`\begin{table}[htbp]
\centering\small\setlength{\tabcolsep}{4pt}
\caption{${escapeLatex(`${title}. ${caption}`)}}
\smallskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
\begin{tabular}{l${"r".repeat(head.length - 1)}}
\hline\noalign{\smallskip}
${linesOf(head).join("\n")}
\hline\noalign{\smallskip}
${body.flatMap(linesOf).join("\n")}
\hline
\end{tabular}}
\end{table}`;
}

/** LaTeX holds back only so many floats, so a file that is compiled by itself sets its tables after this many. */
const TABLES_BETWEEN_FLUSHES = 12;

export function latexOf(sections: readonly Section[]): string {
  const flush = (index: number): string => ((index + 1) % TABLES_BETWEEN_FLUSHES === 0 ? "\n\\clearpage" : "");
  return String.raw`% Compile this file by itself, or \input it into a document that loads graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\cohabitEnd{}
\else
  \documentclass{article}
  \usepackage{graphicx}
  \def\cohabitEnd{\end{document}}
  \begin{document}
\fi

${sections.map((section, index) => tableOf(section) + flush(index)).join("\n\n")}

\cohabitEnd`;
}
