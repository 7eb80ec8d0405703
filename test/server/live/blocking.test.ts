import { expect, it, onTestFinished, vi } from "vitest";
import { clientOf, hosted } from "./support.js";

/** The clock moves while the agent's call has not returned, so no ping can be answered, as if it blocked that long. */
async function thinkFor(seconds: number, limits = {}) {
  const { url } = await hosted(limits);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const client = await clientOf(url);
  const agent = ({ turn }) => {
    if (turn === 0) vi.advanceTimersByTime(seconds * 1000);
    return "Done[]";
  };
  return client.play(agent, { open: { team: ["remote", "idle"] } });
}

it("lets an agent block its event loop for as long as a turn may take", async () => {
  expect((await thinkFor(599)).interrupted).toBeUndefined();
});

it("lets it block for a day if turns have no limit", async () => {
  expect((await thinkFor(86_400, { turnTimeout: 0 })).interrupted).toBeUndefined();
});

it("ends the episode of one that blocks for longer", async () => {
  expect((await thinkFor(601)).interrupted).toMatchObject({ reason: "timeout" });
});
