"""The trainer's losses, with each token as one step. They are computed reply by reply, and summed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from cohabit.learner._messages import Sample, Terms
from cohabit.learner._scoring import Scored


def _divergence(now: torch.Tensor, reference: torch.Tensor) -> torch.Tensor:
    log = reference - now
    return (log.exp() - log - 1).sum()


@dataclass(frozen=True)
class SequenceRatio:
    """For GSPO: the mean log-ratio of a reply's whole sequence, and the weight of each of its tokens in the loss."""

    log_ratio: float
    share: float


def sequence_ratios(samples: Sequence[Sample], scores: Sequence[Sequence[float]]) -> list[SequenceRatio]:
    """Each sample's sequence ratio. A sequence may span several batches, so `scores` are computed beforehand."""
    keys = [-1 - at if sample.sequence is None else sample.sequence for at, sample in enumerate(samples)]
    gains, tokens = dict.fromkeys(keys, 0.0), dict.fromkeys(keys, 0)
    for key, sample, now in zip(keys, samples, scores, strict=True):
        gains[key] += sum(now) - sum(sample.logs)
        tokens[key] += len(now)
    return [SequenceRatio(gains[key] / tokens[key], 1 / (len(tokens) * tokens[key])) for key in keys]


class Objective:
    def __init__(self, terms: Terms, sample_lengths: Sequence[int], example_lengths: Sequence[int]) -> None:
        self._terms = terms
        self._sample_tokens = sum(sample_lengths)
        self._example_tokens = sum(example_lengths)
        self.measures: Counter[str] = Counter()

    def of_sample(
        self,
        scored: Scored,
        logs: Sequence[float],
        advantage: float,
        reference: Sequence[float] | None,
        sequence: SequenceRatio | None,
    ) -> torch.Tensor:
        terms, now = self._terms, scored.taken
        before = now.new_tensor(logs)
        ratio = (sequence.log_ratio + now - now.detach() if sequence else now - before).exp()
        free, held = ratio * advantage, ratio.clamp(1 - terms.clip[0], 1 + terms.clip[1]) * advantage
        share = sequence.share if sequence else 1 / self._sample_tokens
        policy = -share * torch.where(held < free, held, free).sum()
        entropy = -(scored.logs.exp() * scored.logs).sum() / self._sample_tokens
        drift = _divergence(now, now if reference is None else now.new_tensor(reference)) / self._sample_tokens
        self._count(
            policyLoss=policy,
            entropy=entropy,
            kl=_divergence(before, now) / self._sample_tokens,
            clipped=(held < free).sum() / self._sample_tokens,
        )
        return policy + terms.kl * drift - terms.entropy * entropy

    def of_example(self, scored: Scored) -> torch.Tensor:
        loss = -scored.taken.sum() / self._example_tokens
        self._count(imitationLoss=loss)
        return self._terms.imitation * loss

    def _count(self, **values: torch.Tensor) -> None:
        self.measures.update({name: value.item() for name, value in values.items()})
