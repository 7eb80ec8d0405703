import type { Option } from "commander";
import { DEVICES } from "../../server/network/devices.js";
import { choice } from "./common.js";

export function deviceOption(byDefault = "auto, which is the CPU for a network and any GPU for a model"): Option {
  return choice("--device <device>", `where networks and lm: models compute (default: ${byDefault})`, DEVICES);
}
