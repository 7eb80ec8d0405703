export type { Metrics } from "../../server/formats/training-folder.js";
export { readTraining, type Training, type TrainOptions, train } from "./train.js";
