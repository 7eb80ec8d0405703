// Holds a server's environments by number, and answers requests for many of them at once.
import { setImmediate } from "node:timers/promises";
import type { Refusal } from "../live/protocol.js";
import { Refused, refusalOf } from "../live/refused.js";
import { type Action, Environment, type EnvironmentHost } from "./environment.js";
import type { Reset, State, StepResult } from "./messages.js";

/** A long list of requests yields to the event loop this often, so that other clients are answered meanwhile. */
const REQUESTS_BETWEEN_PAUSES = 32;

export type EnvironmentRequest = { readonly id: number } & ({ readonly reset: Reset } | { readonly action: Action });

/** A refusal is plain data, because an error loses its class between threads. */
export type EnvironmentReply = StepResult | { readonly refusal: Refusal };

export interface EnvironmentRunner {
  /** Gives a reply for each request, in order. An environment may have only one request under way. */
  answer(requests: readonly EnvironmentRequest[]): Promise<EnvironmentReply[]>;
  state(id: number, withMap: boolean): Promise<State | undefined>;
  /** Forgets these environments, and interrupts their episodes. It resolves once all that were ever closed are freed. */
  close(ids: readonly number[]): Promise<void>;
}

export const noEpisode = (): Refused => new Refused("no_episode", "There is no episode yet. Send reset first.");

/** Simulates environments in this thread. */
export class LocalRunner implements EnvironmentRunner {
  private readonly environments = new Map<number, Environment>();
  /** The environments whose request is waiting for a pause to end. Closing one cancels that request. */
  private readonly queued = new Set<number>();

  constructor(private readonly host: EnvironmentHost) {}

  async answer(requests: readonly EnvironmentRequest[]): Promise<EnvironmentReply[]> {
    for (const { id } of requests) this.queued.add(id);
    const replies: Promise<EnvironmentReply>[] = [];
    for (const request of requests) {
      if (replies.length > 0 && replies.length % REQUESTS_BETWEEN_PAUSES === 0) await setImmediate();
      replies.push(this.reply(request).catch((error) => ({ refusal: refusalOf(error, this.host.report) })));
    }
    return Promise.all(replies);
  }

  async state(id: number, withMap: boolean): Promise<State | undefined> {
    return this.environments.get(id)?.state(withMap);
  }

  async close(ids: readonly number[]): Promise<void> {
    for (const id of ids) {
      this.environments.get(id)?.close();
      this.environments.delete(id);
      this.queued.delete(id);
    }
  }

  private async reply(request: EnvironmentRequest): Promise<StepResult> {
    if (!this.queued.delete(request.id)) throw noEpisode();
    const current = this.environments.get(request.id);
    if ("reset" in request) {
      const environment = new Environment(request.reset, this.host, current);
      this.environments.set(request.id, environment);
      return environment.begin();
    }
    if (!current) throw noEpisode();
    return current.step(request.action);
  }
}
