"""Generates replies in batches. Each reply has its own random stream, so batching affects only rounding."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import TopPLogitsWarper

from cohabit.learner._backbone import Backbone, packed
from cohabit.learner._choice import Grammar, log_probabilities
from cohabit.learner._messages import CompletionRequest

# A request without `max_tokens` leaves a model room to think, but a model that loops must stop somewhere.
_DEFAULT_MAX_TOKENS = 8192
# Batches are sized for the longest reply that they may hold, and most replies are short. So a reply without
# `max_tokens` is written in rounds: this many tokens first, and twice as many in all after each further round.
_FIRST_ROUND_TOKENS = 512


class _Reply:
    def __init__(self, backbone: Backbone, ask: CompletionRequest, template_arguments: Mapping[str, Any]) -> None:
        self.backbone, self.ask = backbone, ask
        self.prompt = backbone.prompt_tokens(ask.messages, {**template_arguments, **ask.chat_template_kwargs})
        self._max_tokens = ask.max_tokens or min(_DEFAULT_MAX_TOKENS, backbone.context - len(self.prompt))
        self._round_end = ask.max_tokens or _FIRST_ROUND_TOKENS
        self.tokens: list[int] = []
        self.logs: list[float] = []
        self._grammar = Grammar(backbone, ask)
        self._random = random.Random(ask.seed)

    @property
    def longest(self) -> int:
        """The most tokens that the prompt and the reply can have at the end of this round."""
        return len(self.prompt) + self._round_end

    def next_round(self) -> bool:
        """Returns whether the reply is unfinished, and so has another round."""
        self._round_end = min(2 * self._round_end, self._max_tokens)
        return self._goes_on()

    def extend(self, logits: torch.Tensor) -> bool:
        """Draws one token, and returns whether the reply goes on in this round."""
        allowed = self._grammar.allowed()
        logs = log_probabilities(logits, allowed, self.ask.temperature)
        token = self._draw(logs)
        self._grammar.take(token)
        self.tokens.append(token)
        if allowed.count_nonzero() > 1:
            self.logs.append(logs[token].item())
        return self._goes_on()

    def result(self) -> dict[str, Any]:
        if not self.tokens:
            room = f"{len(self.prompt)} tokens and a reply of {self._round_end}"
            return {"tooLong": f"{room} do not fit its context of {self.backbone.context}"}
        is_cut_off = self.tokens[-1] not in self.backbone.stops
        text = self.backbone.tokenizer.decode(self.tokens if is_cut_off else self.tokens[:-1])
        counts = {"promptTokens": len(self.prompt), "tokens": self.tokens, "logs": self.logs}
        return {"text": text, "isCutOff": is_cut_off, **counts}

    def _goes_on(self) -> bool:
        return self.tokens[-1] not in self.backbone.stops and len(self.tokens) < self._round_end

    def _draw(self, logs: torch.Tensor) -> int:
        if logs.isnan().any():
            raise FloatingPointError
        if self.ask.temperature == 0:
            return int(logs.argmax())
        if self.ask.top_p < 1:
            nucleus: Any = TopPLogitsWarper(self.ask.top_p)
            logs = nucleus(None, logs[None])[0]
        sums = logs.exp().cumsum(0, dtype=torch.float64)
        return int(torch.searchsorted(sums, self._random.random() * sums[-1], right=True))


def _write(backbone: Backbone, replies: list[_Reply]) -> None:
    inputs = backbone.inputs([reply.prompt + reply.tokens for reply in replies])
    cache = None
    while True:
        output = backbone.model(**inputs, cache=cache, use_cache=True, logits_to_keep=1)
        logits = output.logits[:, -1].cpu()
        going = [row for row, reply in enumerate(replies) if reply.extend(logits[row])]
        if not going:
            return
        cache = output.cache
        if len(going) < len(replies):
            cache.reorder_cache(torch.tensor(going, device=backbone.device))
        replies = [replies[row] for row in going]
        inputs = {
            "input_ids": torch.tensor([reply.tokens[-1:] for reply in replies], device=backbone.device),
            "attention_mask": torch.nn.functional.pad(inputs["attention_mask"][going], (0, 1), value=1),
            "position_ids": inputs["position_ids"][going, -1:] + 1,
        }


def generate(
    backbone: Backbone, asks: Sequence[CompletionRequest], batch_tokens: int, template_arguments: Mapping[str, Any]
) -> list[dict[str, Any]]:
    replies = [_Reply(backbone, ask, template_arguments) for ask in asks]
    unfinished = [reply for reply in replies if reply.longest <= backbone.context]
    backbone.model.eval()
    with torch.no_grad(), backbone.precision():
        while unfinished:
            for batch in packed([reply.longest for reply in unfinished], batch_tokens):
                _write(backbone, [unfinished[row] for row in batch])
            unfinished = [reply for reply in unfinished if reply.next_round()]
    return [reply.result() for reply in replies]
