// Plays a seat as an `llm:` seat is played, but hands each request for the model to the client, which sends the reply.
import { type Model, type SentMessage, withImage } from "../../agents/llm/model.js";
import { chooseByModel } from "../../agents/llm/policy.js";
import type { Choice, Decision } from "../../agents/policy.js";
import type { LiveEpisode } from "../live/live-episode.js";
import type { RemoteSeat } from "../live/remote-seat.js";

export class ModelSeat {
  /** The requests that await replies, oldest first. A harness with several thinkers makes several at once. */
  private readonly requests: { readonly messages: readonly SentMessage[]; reply(text: string): void }[] = [];
  private deciding: { readonly decision: Decision; readonly choice: Promise<Choice> } | undefined = undefined;
  private onRequest: (() => void) | undefined = undefined;

  constructor(
    private readonly live: LiveEpisode,
    readonly remoteSeat: RemoteSeat,
  ) {}

  /** The messages that the client must answer now, if there are any. */
  get messages(): readonly SentMessage[] | undefined {
    return this.remoteSeat.decision && this.requests[0]?.messages;
  }

  reply(text: string): void {
    this.requests.shift()?.reply(text);
  }

  /** Runs the harness until it needs a reply, or has given the seat's command. */
  async advance(): Promise<void> {
    const { remoteSeat } = this;
    const { decision } = remoteSeat;
    if (!decision || this.requests.length > 0) return;
    const requested = new Promise<void>((resolve) => {
      this.onRequest = resolve;
    });
    if (this.deciding?.decision !== decision) this.deciding = { decision, choice: chooseByModel(this.model, decision) };
    const choice = await Promise.race([this.deciding.choice, requested]);
    // The episode may have been interrupted meanwhile.
    if (!choice || remoteSeat.decision !== decision) return;
    const { command, ...notes } = choice;
    this.live.act(remoteSeat, remoteSeat.turn, command, notes);
  }

  private readonly model: Model = ({ messages, image }) =>
    new Promise((resolve) => {
      this.requests.push({ messages: withImage(messages, image?.url), reply: (text) => resolve({ text }) });
      this.onRequest?.();
    });
}
