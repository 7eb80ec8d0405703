export { defineTask } from "./authored/read.js";
export { type Family, familyNames, findFamily, SPLITS, type Split } from "./families.js";
