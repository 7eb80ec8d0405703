"""Reads examples as JSON, and prints each one's loss and its slope for every logit, for the TypeScript tests."""

import json
import sys

import torch

from cohabit.learner._losses import Objective, sequence_ratios
from cohabit.learner._messages import Sample, Terms
from cohabit.learner._scoring import Scored


def solve(case):
    replies = case["samples"] + case["examples"]
    logits = [torch.tensor(reply["logits"], dtype=torch.float64, requires_grad=True) for reply in replies]
    scored = [
        Scored(own.log_softmax(1), torch.tensor(each["chosen"])) for own, each in zip(logits, replies, strict=True)
    ]
    lengths = [[len(reply["chosen"]) for reply in case[kind]] for kind in ("samples", "examples")]
    objective = Objective(Terms(**case["terms"]), *lengths)
    count = len(case["samples"])
    loss = sum(objective.of_example(own) for own in scored[count:])
    # Each trajectory is cut into replies of one token, which share its ratio.
    pieces = [(at, slice(token, token + 1)) for at in range(count) for token in range(len(replies[at]["chosen"]))]
    parts = [Scored(scored[at].logs[cut], scored[at].chosen[cut]) for at, cut in pieces]
    samples = [Sample.model_construct(logs=replies[at]["before"][cut], sequence=at) for at, cut in pieces]
    wholes = sequence_ratios(samples, [part.taken.tolist() for part in parts])
    for (at, cut), part, sample, whole in zip(pieces, parts, samples, wholes, strict=True):
        advantage, reference = replies[at]["advantage"], replies[at]["reference"]
        shared = whole if case["terms"]["ratio"] == "sequence" else None
        loss += objective.of_sample(part, sample.logs, advantage, reference and reference[cut], shared)
    loss.backward()
    slopes = [row for own in logits for row in own.grad.tolist()]
    return {"loss": loss.item(), "slopes": slopes, "measures": objective.measures}


print(json.dumps([solve(case) for case in json.load(sys.stdin)]))
