"""One trainer's use of the backbone: a LoRA adapter, its optimiser, and what is done with them."""

import contextlib
import json
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

import safetensors.torch
import torch
from peft import LoraConfig, PeftConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict

from cohabit._errors import CohabitError
from cohabit.learner._backbone import Backbone
from cohabit.learner._generation import generate
from cohabit.learner._losses import Objective, sequence_ratios
from cohabit.learner._messages import CompletionRequest, Example, Minibatch, OpenRequest, Sample
from cohabit.learner._scoring import Row, score, score_in_batches

# Generation keeps no activations, so its batches can be larger than those of an update.
_GENERATION_BATCH_FACTOR = 4

Tensors = dict[str, torch.Tensor]


def _config_of(opening: OpenRequest) -> PeftConfig | None:
    if opening.config is not None:
        # The model may have had another name where the adapter was made, and PEFT would warn of that.
        changes = {"inference_mode": False, "base_model_name_or_path": None}
        config: PeftConfig = PeftConfig.from_peft_type(**{**opening.config, **changes})
        return config
    if opening.rank is None:
        return None
    alpha: Any = opening.alpha
    return LoraConfig(task_type="CAUSAL_LM", r=opening.rank, lora_alpha=alpha, target_modules="all-linear")


def _tensors_in(data: bytes) -> Tensors:
    try:
        return safetensors.torch.load(data)
    except safetensors.SafetensorError as error:
        raise CohabitError(f"The adapter's weights are damaged: {error}", "damaged") from error


class Session:
    def __init__(self, backbone: Backbone, opening: OpenRequest) -> None:
        self.id = secrets.token_hex(8)
        self._backbone, self._batch_tokens = backbone, opening.batch_tokens
        self._template_arguments = opening.chat_template_kwargs
        backbone.check_template_arguments(self._template_arguments)
        self._adapted: Any = None
        self._start: Tensors = {}
        try:
            config = _config_of(opening)
            if config is None:
                return
            torch.manual_seed(opening.seed)
            # PEFT changes the backbone's layers in place, until `close`.
            self._adapted = get_peft_model(backbone.model, config)
        except (ValueError, TypeError, KeyError) as error:
            raise CohabitError(f"The adapter's settings do not fit {backbone.name}: {error}", "misfit") from error
        self._trained = [weight for weight in self._adapted.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.Adam(self._trained)
        self._start = self._weights()

    def close(self) -> None:
        if self._adapted:
            self._adapted.unload()

    def generate(self, asks: Sequence[CompletionRequest]) -> list[dict[str, Any]]:
        replies: dict[int, dict[str, Any]] = {}
        for model in dict.fromkeys(ask.model for ask in asks):
            places = [at for at, ask in enumerate(asks) if ask.model == model]
            is_bare = model == "backbone" and self._adapted
            with self._adapted.disable_adapter() if is_bare else contextlib.nullcontext():
                own, batch_tokens = [asks[at] for at in places], _GENERATION_BATCH_FACTOR * self._batch_tokens
                written = generate(self._backbone, own, batch_tokens, self._template_arguments)
            replies.update(zip(places, written, strict=True))
        return [replies[at] for at in range(len(asks))]

    def score(self, given: Sequence[Sample | Example]) -> list[list[float]]:
        return score(self._backbone, self._rows(given), self._batch_tokens)

    def update(self, minibatch: Minibatch) -> dict[str, float]:
        """One step of the optimiser, on a gradient that is summed over as many batches as it takes."""
        backbone, samples = self._backbone, minibatch.samples
        given: list[Sample | Example] = [*samples, *minibatch.examples]
        rows = self._rows(given)
        references: Sequence[list[float] | None] = [None] * len(samples)
        if minibatch.kl > 0:
            with self._as_at_start():
                references = self.score(samples)
        sequences = (
            sequence_ratios(samples, self.score(samples)) if minibatch.ratio == "sequence" else [None] * len(samples)
        )
        lengths = [len(sample.logs) for sample in samples], [len(row.reply) for row in rows[len(samples) :]]
        objective = Objective(minibatch, *lengths)
        self._begin_training()
        for batch in score_in_batches(backbone, rows, self._batch_tokens):
            losses = [
                objective.of_sample(scored, samples[at].logs, samples[at].advantage, references[at], sequences[at])
                if at < len(samples)
                else objective.of_example(scored)
                for at, scored in batch.items()
            ]
            torch.autograd.backward(torch.stack(losses).sum())
        norm = torch.nn.utils.clip_grad_norm_(self._trained, minibatch.most_norm)
        self._optimiser.param_groups[0]["lr"] = minibatch.learning_rate
        self._optimiser.step()
        if not all(weight.isfinite().all() for weight in [norm, *self._trained]):
            raise FloatingPointError
        return {**objective.measures, "gradientNorm": norm.item()}

    def read(self, name: str) -> bytes:
        """Serialises `config` or `weights`, which are PEFT's two files, or else the optimiser's state."""
        if name == "config":
            config = {**self._adapted.peft_config["default"].to_dict(), "inference_mode": True}
            config["base_model_name_or_path"] = self._backbone.name
            return f"{json.dumps(config, indent=2, sort_keys=True, default=sorted)}\n".encode()
        if name == "weights":
            return safetensors.torch.save(self._weights(), metadata={"format": "pt"})
        state = self._optimiser.state_dict()["state"]
        return safetensors.torch.save({f"{at}.{part}": own[part].cpu() for at, own in state.items() for part in own})

    def write(self, name: str, data: bytes) -> None:
        """Loads `optimiser`, `weights` or `start`. The last is the initial weights, the KL penalty's reference."""
        tensors = _tensors_in(data)
        if name == "optimiser":
            state: dict[int, Tensors] = {}
            for key, tensor in tensors.items():
                at, _, part = key.partition(".")
                state.setdefault(int(at), {})[part] = tensor
            self._optimiser.load_state_dict({**self._optimiser.state_dict(), "state": state})
            return
        if {key: each.shape for key, each in tensors.items()} != {key: each.shape for key, each in self._start.items()}:
            raise CohabitError(f"The adapter's weights are not for {self._backbone.name}.", "misfit")
        set_peft_model_state_dict(self._adapted, tensors)
        if name == "start":
            self._start = self._weights()

    def _rows(self, given: Sequence[Sample | Example]) -> list[Row]:
        return [Row.of(self._backbone, each, self._template_arguments) for each in given]

    def _weights(self) -> Tensors:
        tensors = get_peft_model_state_dict(self._adapted, save_embedding_layers=False)
        return {key: tensor.detach().to("cpu", copy=True) for key, tensor in tensors.items()}

    def _begin_training(self) -> None:
        """Checkpointing needs training mode. Dropout stays off, or a reply would not score as it was drawn."""
        self._optimiser.zero_grad()
        for module in self._backbone.model.modules():
            module.training = bool(getattr(module, "gradient_checkpointing", False))

    @contextlib.contextmanager
    def _as_at_start(self) -> Iterator[None]:
        present = self._weights()
        set_peft_model_state_dict(self._adapted, self._start)
        try:
            yield
        finally:
            set_peft_model_state_dict(self._adapted, present)
