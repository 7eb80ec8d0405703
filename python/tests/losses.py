"""Reads examples as JSON, and prints each one's loss and its slope for every logit, for the TypeScript tests."""

import json
import sys

import torch

from cohabit.learner._losses import Objective
from cohabit.learner._messages import Terms
from cohabit.learner._scoring import Scored


def solve(case):
    replies = case["samples"] + case["examples"]
    logits = [torch.tensor(reply["logits"], dtype=torch.float64, requires_grad=True) for reply in replies]
    scored = [
        Scored(own.log_softmax(1), torch.tensor(each["chosen"])) for own, each in zip(logits, replies, strict=True)
    ]
    lengths = [[len(reply["chosen"]) for reply in case[kind]] for kind in ("samples", "examples")]
    objective = Objective(Terms(**case["terms"]), *lengths)
    loss = sum(
        objective.of_sample(own, each["before"], each["advantage"], each["reference"])
        if "advantage" in each
        else objective.of_example(own)
        for own, each in zip(scored, replies, strict=True)
    )
    loss.backward()
    slopes = [row for own in logits for row in own.grad.tolist()]
    return {"loss": loss.item(), "slopes": slopes, "measures": objective.measures}


print(json.dumps([solve(case) for case in json.load(sys.stdin)]))
