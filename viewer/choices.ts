// The server checks a picture's fields against lists of its own. These types hold the two together.
import type * as checked from "../server/viewer/link-fields.js";

export const CAMERAS: typeof checked.CAMERAS = ["top", "orbit", "follow"];
export const TABS: typeof checked.TABS = ["why", "talk", "decision", "knowledge", "setup"];
