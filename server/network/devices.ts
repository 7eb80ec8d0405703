export const DEVICES = ["auto", "cpu", "webgpu", "cuda"] as const;
export type Device = (typeof DEVICES)[number];

/** `auto` is the CPU, since no GPU has been shown to be faster for networks this small. */
export const providerOf = (device: Device = "auto"): Exclude<Device, "auto"> => (device === "auto" ? "cpu" : device);
