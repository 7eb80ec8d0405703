"""The request bodies that the trainer sends to the learner."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

PROTOCOL = 2


class Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str


class CompletionRequest(BaseModel):
    """The fields of a chat completion that Cohabit uses."""

    model_config = ConfigDict(extra="forbid")

    model: Literal["adapter", "backbone"] = "adapter"
    messages: list[Message] = Field(min_length=1)
    temperature: float = Field(default=1, ge=0)
    top_p: float = Field(default=1, gt=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    seed: int = 0
    response_format: dict[str, Any] | None = None
    chat_template_kwargs: dict[str, Any] = {}


class _CamelCaseModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class OpenRequest(_CamelCaseModel):
    """Opens a session. `config` is a saved adapter's; without it, a new adapter is made if `rank` is given."""

    config: dict[str, Any] | None = None
    rank: int | None = Field(default=None, ge=1)
    alpha: float = 1
    seed: int = 0
    batch_tokens: int = Field(default=4096, ge=1)
    chat_template_kwargs: dict[str, Any] = {}
    """Chat template variables for every prompt of the session, whether it is answered, scored or imitated."""


class Sample(_CamelCaseModel):
    """A reply that the model wrote. `logs` has the log-probability of each token for which it had a choice."""

    ask: CompletionRequest
    tokens: list[int] = Field(min_length=1)
    logs: list[float]
    advantage: float = 0
    sequence: int | None = None
    """Under GSPO, the replies that share a ratio have the same number."""


class Example(_CamelCaseModel):
    messages: list[Message] = Field(min_length=1)
    text: str


class Terms(_CamelCaseModel):
    """The settings of the loss, named as in a recipe."""

    ratio: Literal["step", "sequence"] = "step"
    clip: tuple[float, float] = (0.2, 0.2)
    entropy: float = 0
    kl: float = 0
    imitation: float = 1


class Minibatch(Terms):
    samples: list[Sample] = []
    examples: list[Example] = []
    learning_rate: float
    most_norm: float = 1
