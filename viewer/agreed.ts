// What the page and its server must agree on. The page takes only types from the server, and they keep these equal.
import type * as protocol from "../server/live/protocol.js";
import type * as fields from "../server/viewer/link-fields.js";

export const CAMERAS: typeof fields.CAMERAS = ["top", "orbit", "follow"];
export const TABS: typeof fields.TABS = ["why", "talk", "decision", "knowledge", "setup"];
export const PROTOCOL: typeof protocol.PROTOCOL = 1;
export const AUTOMATIC: typeof protocol.AUTOMATIC = "automatic";
