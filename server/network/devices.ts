/** `webgpu` is for networks alone, and `mps` (Apple's GPU in PyTorch) for language models alone. */
export const DEVICES = ["auto", "cpu", "webgpu", "cuda", "mps"] as const;
export type Device = (typeof DEVICES)[number];

export type Provider = Exclude<Device, "auto">;

/**
 * For a network, `auto` is the CPU, on which a run can be repeated exactly. Only a policy server chooses by measurement,
 * and only for a custom network: see fastest.ts.
 */
export const providerOf = (device: Device = "auto"): Provider => (device === "auto" ? "cpu" : device);

/** The seconds that loading a custom network, or one call of it, may take. */
export const DEFAULT_MODEL_TIMEOUT = 60;
