"""Scores given replies: the model's distribution at each token that it was free to choose."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from cohabit._errors import CohabitError
from cohabit.learner._backbone import Backbone, packed
from cohabit.learner._choice import Grammar, log_probabilities
from cohabit.learner._messages import CompletionRequest, Example, Sample


@dataclass(frozen=True)
class Scored:
    """Log-probabilities, with a row for each freely chosen token: none for the prompt, or for what a schema forced."""

    logs: torch.Tensor
    chosen: torch.Tensor

    @property
    def taken(self) -> torch.Tensor:
        return self.logs.gather(1, self.chosen[:, None])[:, 0]


@dataclass(frozen=True)
class Row:
    ask: CompletionRequest
    prompt: list[int]
    reply: list[int]

    @classmethod
    def of(cls, backbone: Backbone, given: Sample | Example, template_arguments: Mapping[str, Any]) -> "Row":
        """Tokenises a sample or an example. An example has no schema, so that the model also learns a reply's form."""
        ask = given.ask if isinstance(given, Sample) else CompletionRequest(messages=given.messages)
        reply = given.tokens if isinstance(given, Sample) else backbone.reply_tokens(given.text)
        row = cls(ask, backbone.prompt_tokens(ask.messages, {**template_arguments, **ask.chat_template_kwargs}), reply)
        if len(row) <= backbone.context:
            return row
        problem = f"A prompt and its reply have {len(row)} tokens, and {backbone.name} reads {backbone.context}."
        raise CohabitError(f"{problem} Lower the harness's memory.tokens, or use --harness compact.", "too_long")

    def __len__(self) -> int:
        return len(self.prompt) + len(self.reply)


def _scored(backbone: Backbone, row: Row, logits: torch.Tensor) -> Scored:
    grammar = Grammar(backbone, row.ask)
    masks = []
    for token in row.reply:
        masks.append(grammar.allowed())
        grammar.take(token)
    allowed = torch.stack(masks)
    own = allowed.count_nonzero(1) > 1
    logs = log_probabilities(logits[own], allowed[own], row.ask.temperature)
    return Scored(logs, torch.tensor(row.reply)[own].to(logs.device))


def score_in_batches(backbone: Backbone, rows: Sequence[Row], batch_tokens: int) -> Iterator[dict[int, Scored]]:
    """Yields the scores of one batch at a time, keyed by the index of the row."""
    for batch in packed([len(row) for row in rows], batch_tokens):
        inputs = backbone.inputs([rows[at].prompt + rows[at].reply[:-1] for at in batch])
        longest = max(len(rows[at].reply) for at in batch)
        with backbone.precision():
            logits = backbone.model(**inputs, use_cache=False, logits_to_keep=longest).logits
        yield {
            at: _scored(backbone, rows[at], own[-len(rows[at].reply) :]) for at, own in zip(batch, logits, strict=True)
        }


def score(backbone: Backbone, rows: Sequence[Row], batch_tokens: int) -> list[list[float]]:
    backbone.model.eval()
    with torch.no_grad():
        batches = score_in_batches(backbone, rows, batch_tokens)
        taken = {at: scored.taken.tolist() for batch in batches for at, scored in batch.items()}
    return [taken[at] for at in range(len(rows))]
