import type { Interruption } from "./format.js";

export function describeInterruption({ reason, agent = "A player" }: Interruption): string {
  switch (reason) {
    case "timeout":
      return `${agent} did not answer in time.`;
    case "disconnected":
      return `${agent} lost the connection, and did not come back.`;
    case "left":
      return `${agent} left.`;
    case "no_player":
      return `Nobody came to play ${agent}.`;
    case "shutdown":
      return "The server was stopped.";
    case "error":
      return "An agent on the server failed.";
  }
}
