// Copies of the server's constants. The viewer may import only types from server/, and those keep the copies equal.
import type * as analysis from "../../server/formats/analysis-file.js";
import type * as protocol from "../../server/live/protocol.js";
import type * as curves from "../../server/viewer/curves.js";
import type * as fields from "../../server/viewer/link-fields.js";

export const CAMERAS: typeof fields.CAMERAS = ["top", "orbit", "follow"];
export const TABS: typeof fields.TABS = ["why", "talk", "secrets", "decision", "knowledge", "analysis", "setup"];
export const CURVE_COLOURS: typeof curves.CURVE_COLOURS = [
  "#1f86d1",
  "#e0661a",
  "#009e73",
  "#c9639f",
  "#b08c00",
  "#8a72e0",
  "#17a2b8",
  "#858b98",
];
export const LOOK_SIZE: typeof protocol.LOOK_SIZE = { width: 480, height: 360 };
export const ANALYSIS_ENDING: typeof analysis.ANALYSIS_ENDING = ".analysis";
export const PROTOCOL: typeof protocol.PROTOCOL = 1;
export const AUTOMATIC: typeof protocol.AUTOMATIC = "automatic";

/** The opposite of the server's `isCustomAgent`. A test keeps the two in step. */
export const isBuiltIn = ({ policy }: { policy: string }): boolean =>
  !/^(?:(?:llm|lm|js|py):|(?:remote|person)$)/.test(policy);
