"""The distribution of a reply's next token. Generation and scoring both use it, so that they agree."""

import torch
from llguidance import LLMatcher

from cohabit._errors import CohabitError
from cohabit.learner._backbone import Backbone
from cohabit.learner._messages import CompletionRequest

# The logit of a token that the schema forbids. It is finite, so that its product with a probability of 0 is 0.
_MASKED_LOGIT = -1e9


class Grammar:
    """Follows one reply through its JSON schema, if it has one."""

    def __init__(self, backbone: Backbone, ask: CompletionRequest) -> None:
        self._everything = torch.ones(backbone.width, dtype=torch.bool)
        self._matcher = None
        if ask.response_format:
            schema = ask.response_format.get("json_schema", {}).get("schema", {"type": "object"})
            grammar = LLMatcher.grammar_from_json_schema(schema, overrides={"whitespace_flexible": False})
            self._matcher = LLMatcher(backbone.vocabulary, grammar, log_level=0)

    def allowed(self) -> torch.Tensor:
        if not self._matcher:
            return self._everything
        mask = bytearray(self._matcher.compute_logit_bias())
        if self._matcher.is_error():
            raise CohabitError(f"A reply cannot follow its schema: {self._matcher.get_error()}", "bad_schema")
        return torch.frombuffer(mask, dtype=torch.uint8)[: len(self._everything)] != 0

    def take(self, token: int) -> None:
        if self._matcher:
            self._matcher.consume_token(token)


def log_probabilities(logits: torch.Tensor, allowed: torch.Tensor, temperature: float) -> torch.Tensor:
    return (logits.float() / (temperature or 1)).masked_fill(~allowed.to(logits.device), _MASKED_LOGIT).log_softmax(-1)
