// Whole episodes in which a person's partner is a language model, or another person at another network address.
import { once } from "node:events";
import { type AddressInfo, createConnection, createServer } from "node:net";
import { pipeline } from "node:stream";
import { expect, it, onTestFinished, vi } from "vitest";
import { readReplay } from "../../server/disk/files.js";
import { episodeFiles } from "../../server/viewer/replay-index.js";
import { verifyReplay } from "../../sim/index.js";
import { standIn } from "../server/models/stand-in.js";
import { describeWith } from "../support/needs.js";
import { describePlaying, serving, washingUp } from "./player.js";

const [SERVER, ANN, BEN] = ["127.0.0.2", "127.0.0.3", "127.0.0.4"];

/** Linux and Windows answer at all of 127.0.0.0/8, and macOS only at 127.0.0.1. */
const loopback = await new Promise<string | undefined>((resolve) => {
  const probe = createServer().on("error", () => resolve(undefined));
  probe.listen(0, SERVER, () => probe.close(() => resolve(SERVER)));
});

/** A browser cannot choose its source address, so it goes through a relay that connects from `address`. */
async function relayAt(address: string, url: string) {
  const { hostname: host, port } = new URL(url);
  const sources = new Set<string | undefined>();
  const relay = createServer((near) => {
    const far = createConnection({ host, port: Number(port), localAddress: address }, () =>
      sources.add(far.localAddress),
    );
    pipeline(near, far, near, () => {});
  });
  await once(relay.listen(0, address), "listening");
  onTestFinished(() => void relay.close());
  return { url: `http://${address}:${(relay.address() as AddressInfo).port}`, sources };
}

/** Ben starts in the study, facing the book. */
const bookToBed = () =>
  washingUp({
    instruction: "Put the book on the bed.",
    goal: { propositions: [{ predicate: "is_on_top", objects: ["book"], targets: ["bed"] }] },
  });

describePlaying("a person's partner", (enter) => {
  it("can be a language model, which is sent the person's words and acts on them", async () => {
    const [request, answer] = ["Would you mind seeing to the book?", "Not at all."];
    const model = await standIn(({ messages }) => {
      const prompt = messages.map(({ content }) => content).join("\n");
      if (!prompt.includes(request)) return "Action: Wait[]";
      return `Action: ${prompt.includes(answer) ? "Rearrange[book, on, bed]" : `Talk[${answer}]`}`;
    });
    onTestFinished(model.close);
    const server = await serving(bookToBed(), { team: ["person", "llm:m"], llmUrl: model.url });
    const { page, press, say, until, photograph } = await enter(`${server.url}/#live`);
    await press("Play");
    await until("Your turn");
    await say(request);
    await until("49 commands");
    await press("Wait");
    await page.getByRole("log").getByText(answer).waitFor();
    await until("Your turn");
    expect(await page.locator(".understood").count()).toBe(0);
    await photograph("model");
    await press("Done");
    await press("Stop for good?");
    await page.getByLabel("Result").getByText("✓ Success").waitFor();

    const replay = readReplay(episodeFiles(server.out)[0]);
    expect(verifyReplay(replay)).toBeUndefined();
    expect(replay.team).toMatchObject([{ policy: "person", player: "Guest" }, { policy: "llm:m" }]);
    expect(replay.decisions.filter(({ reply }) => reply).map(({ agent }) => agent)).toEqual(
      model.asked.map(() => "Ben"),
    );
  });

  describeWith("at another address", "loopback addresses beyond 127.0.0.1", loopback, () => {
    it("can be a person, who joins by invitation and finishes the task", async () => {
      const token = "a-token-for-this-test";
      vi.stubEnv("COHABIT_TOKEN", token);
      const server = await serving(bookToBed(), { host: SERVER, team: ["person", "person"] });
      vi.unstubAllEnvs();
      expect(new URL(server.url).hostname).toBe(SERVER);
      const relays = [await relayAt(ANN, server.url), await relayAt(BEN, server.url)];
      const ann = await enter(`${relays[0].url}/#live&token=${token}`);
      await ann.page.getByLabel("Your name").fill("Maya");
      await ann.press("Play");
      const { hash } = new URL(await ann.page.getByLabel("Invitation to play Ben").inputValue());
      const ben = await enter(`${relays[1].url}/${hash}&token=${token}`);
      await ben.page.getByLabel("Your name").fill("Noor");
      await ben.press("Play Ben");
      await ann.say("The book is yours.");
      await ben.until("Your turn");
      await ben.press("Wait");
      await ben.page.getByRole("log").getByText("The book is yours.").waitFor();
      await ann.until("Your turn");
      await ann.press("Done");
      await ann.press("Stop for good?");
      await ben.until("Your turn");
      await ben.page.getByTitle(/^Rearrange\[book, on, bed/).click();
      for (const { page } of [ann, ben]) await page.getByLabel("Result").getByText("✓ Success").waitFor();

      expect(relays.map(({ sources }) => [...sources])).toEqual([[ANN], [BEN]]);
      const replay = readReplay(episodeFiles(server.out)[0]);
      expect(verifyReplay(replay)).toBeUndefined();
      expect(replay.team.map(({ player }) => player)).toEqual(["Maya", "Noor"]);
    });
  });
});
