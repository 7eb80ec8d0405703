import type { Option } from "commander";
import { DEVICES } from "../server/network/devices.js";
import { choice } from "./flags.js";

export function deviceOption(): Option {
  return choice("--device <device>", "where networks compute (default: auto, which is the CPU)", DEVICES);
}
