export type { Ending, Seating, Terms, Turn } from "../live/protocol.js";
export type { Agent } from "./agent-runner.js";
export { type Client, type ConnectOptions, connect, type PlayOptions } from "./client.js";
