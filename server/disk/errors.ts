export { codeOf, reading, WorkError, writeError, writing } from "../../scenarios/disk/errors.js";
