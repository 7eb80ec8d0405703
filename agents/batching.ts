import DataLoader from "dataloader";
import type { Choice, Decision, Policy } from "./policy.js";

const loaders = new WeakMap<Policy, DataLoader<Decision, Choice>>();

/** Asks a policy for one choice. Requests made at the same moment by different episodes go to it as one batch. */
export function ask(policy: Policy, decision: Decision): Promise<Choice> {
  let loader = loaders.get(policy);
  if (!loader) {
    loader = new DataLoader((decisions) => policy.decide(decisions), {
      cache: false,
      maxBatchSize: policy.maxBatch,
      batchScheduleFn: (dispatch) => void Promise.resolve().then(dispatch),
    });
    loaders.set(policy, loader);
  }
  return loader.load(decision);
}
