export { defineTask } from "./authored/read.js";
export { familyNames, findFamily } from "./families.js";
export { type Family, SPLITS, type Split } from "./family.js";
