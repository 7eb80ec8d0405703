/** `webgpu` is for networks alone, and `mps` (Apple's GPU in PyTorch) for language models alone. */
export const DEVICES = ["auto", "cpu", "webgpu", "cuda", "mps"] as const;
export type Device = (typeof DEVICES)[number];

/** For a network, `auto` is the CPU, since no GPU has been shown to be faster for networks this small. */
export const providerOf = (device: Device = "auto"): Exclude<Device, "auto"> => (device === "auto" ? "cpu" : device);
