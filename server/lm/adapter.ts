// What `lm:MODEL` names: a Hugging Face model, or a LoRA adapter in PEFT's format and the model beneath it.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { reading } from "../../scenarios/disk/errors.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { readDocument } from "../disk/files.js";
import { ADAPTER_FOLDER, isTraining } from "../formats/training-folder.js";

export const ADAPTER_CONFIG = "adapter_config.json";
export const ADAPTER_WEIGHTS = "adapter_model.safetensors";
const MAX_CONFIG_BYTES = 1_000_000;
export const MAX_ADAPTER_BYTES = 600_000_000;

const configSchema = z.looseObject({
  peft_type: z.literal("LORA", "Cohabit reads LoRA adapters alone."),
  base_model_name_or_path: z.string().min(1),
});

export interface Adapter {
  readonly config: z.output<typeof configSchema>;
  readonly weights: Uint8Array;
}

export interface LanguageModel {
  /** The base model: a name on the Hugging Face Hub, or a folder's absolute path. */
  readonly base: string;
  readonly adapter?: Adapter;
}

export const sha256 = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

/** 16 hex digits that identify an adapter's weights, in the same form as a network's version. */
export const adapterVersion = (weights: Uint8Array): string => sha256(weights).slice(0, 16);

/** Reads the adapter at `path`: an adapter's folder, or a training folder or checkpoint that contains one. */
export function adapterIn(path: string): Adapter | undefined {
  const folder = [path, join(path, ADAPTER_FOLDER)].find((each) => existsSync(join(each, ADAPTER_CONFIG)));
  if (!folder) return undefined;
  const config = readDocument(join(folder, ADAPTER_CONFIG), (data) => parseWith(configSchema, data), MAX_CONFIG_BYTES);
  const file = join(folder, ADAPTER_WEIGHTS);
  if (reading(file, () => statSync(file).size) > MAX_ADAPTER_BYTES)
    throw new InputError(`${file} is over ${MAX_ADAPTER_BYTES / 1e6} MB, the most for an adapter.`);
  return { config, weights: reading(file, () => readFileSync(file)) };
}

/** Finds the model that `lm:NAME` means. A relative path is resolved against `folder`. */
export function findModel(name: string, folder = ""): LanguageModel {
  const path = resolve(folder, name);
  const adapter = adapterIn(path);
  if (adapter) return { base: adapter.config.base_model_name_or_path, adapter };
  if (existsSync(join(path, "config.json"))) return { base: path };
  if (isTraining(path)) throw new InputError(`${name} is a training with no adapter. A network plays as onnx:FILE.`);
  if (existsSync(path)) throw new InputError(`${name} is no folder with a config.json or an ${ADAPTER_CONFIG}.`);
  // Accept only what looks like a Hub name, so that a mistyped path is not sent to the Hub.
  const [owner = ""] = name.split("/");
  if (/^\w[\w.-]*(?:\/\w[\w.-]*)?$/.test(name) && !existsSync(resolve(folder, owner))) return { base: name };
  throw new InputError(`There is no folder ${name}. Give one, or a name on the Hugging Face Hub, as in OWNER/MODEL.`);
}

const lastPart = (name: string): string | undefined => name.split(/[/\\]/).findLast(Boolean);

/** Compares the last parts of two names, since one model may be a Hub name here and a folder on another machine. */
export const isSameModel = (one: string, other: string): boolean => lastPart(one) === lastPart(other);
