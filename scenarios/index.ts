export { type Family, familyNames, findFamily, SPLITS, type Split } from "./families.js";
