export { type Contents, isLeftover, writeAtomically } from "../scenarios/disk/write.js";
