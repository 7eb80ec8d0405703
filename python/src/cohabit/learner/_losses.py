"""The trainer's losses, with a reply as the trajectory and a token as the step. Each reply gives its share."""

from collections import Counter
from collections.abc import Sequence

import torch

from cohabit.learner._messages import Terms
from cohabit.learner._scoring import Scored


def _divergence(now: torch.Tensor, reference: torch.Tensor) -> torch.Tensor:
    log = reference - now
    return (log.exp() - log - 1).sum()


class Objective:
    def __init__(self, terms: Terms, sample_lengths: Sequence[int], example_lengths: Sequence[int]) -> None:
        self._terms = terms
        self._samples, self._sample_tokens = len(sample_lengths), sum(sample_lengths)
        self._example_tokens = sum(example_lengths)
        self.measures: Counter[str] = Counter()

    def of_sample(
        self, scored: Scored, logs: Sequence[float], advantage: float, reference: Sequence[float] | None
    ) -> torch.Tensor:
        terms, now = self._terms, scored.taken
        before = now.new_tensor(logs)
        is_sequence = terms.ratio == "sequence"
        ratio = ((now - before).mean().expand_as(now) if is_sequence else now - before).exp()
        free, held = ratio * advantage, ratio.clamp(1 - terms.clip[0], 1 + terms.clip[1]) * advantage
        share = 1 / (self._samples * len(now) if is_sequence else self._sample_tokens)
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
