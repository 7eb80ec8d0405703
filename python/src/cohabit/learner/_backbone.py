"""A Hugging Face model with its tokenizer, placed on a device."""

import inspect
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from logging import ERROR
from typing import Any

import llguidance.hf
import torch
from jinja2 import TemplateError
from safetensors import SafetensorError
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from cohabit._errors import CohabitError
from cohabit.learner._messages import Message

_CHECKPOINTING_FROM = 500_000_000
_ZERO_WIDTH_SPACE = "\u200b"


def _device_for(asked: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if asked == "auto":
        return torch.device(next(name for name, is_there in available.items() if is_there))
    if not available[asked]:
        raise CohabitError(f"PyTorch finds no {asked.upper()} device here. Give --device cpu.", "no_device")
    return torch.device(asked)


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulated bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # For MPS, PyTorch does not tell native bfloat16 from emulated.
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA raises PyTorch's own class. The allocators of the CPU and of MPS raise a plain RuntimeError."""
    signs = ("DefaultCPUAllocator", "MPS backend out of memory")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(sign in str(error) for sign in signs)


class _WideHead(torch.nn.Linear):
    """An output layer in float32. Near 10, bfloat16 logits are 0.06 apart, enough to trigger the ratio's clip."""

    def __init__(self, head: torch.nn.Linear) -> None:
        super().__init__(head.in_features, head.out_features, head.bias is not None, device="meta")
        self.load_state_dict({name: value.float() for name, value in head.state_dict().items()}, assign=True)

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float())


class Backbone:
    def __init__(self, name: str, model: Any, tokenizer: Any) -> None:
        self.name, self.model, self.tokenizer = name, model, tokenizer
        self.device: torch.device = model.device
        self.dtype: torch.dtype = model.dtype
        config = model.config.get_text_config()
        self.context: int = getattr(config, "max_position_embeddings", None) or tokenizer.model_max_length
        endings = model.generation_config.eos_token_id
        self.stops: list[int] = [
            token
            for token in dict.fromkeys([tokenizer.eos_token_id, *(endings if isinstance(endings, list) else [endings])])
            if token is not None
        ]
        self.width: int = model.get_output_embeddings().weight.shape[0]
        self.vocabulary = llguidance.hf.from_tokenizer(tokenizer, self.width, self.stops)
        specials = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
        self._specials = re.compile("|".join(map(re.escape, specials)) or "(?!)")
        self._checked_arguments: set[str] = set()
        self._end_of_turn = self._find_end_of_turn()
        self._takes_system = self._accepts(
            [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Ready?"}]
        )

    @classmethod
    def load(
        cls, name: str, device: str = "auto", precision: str = "auto", checkpointing: bool | None = None
    ) -> "Backbone":
        logging.set_verbosity(ERROR)
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        place = _device_for(device)
        is_mixed = _has_bfloat16(place) if precision == "auto" else precision == "bfloat16"
        # An adapter records the model's name, and must find the model from any working directory.
        name = os.path.abspath(name) if os.path.isdir(name) else name
        # Padding attends to no token, and PyTorch's fused attention has given NaN for such rows on MPS
        # (https://github.com/huggingface/transformers/issues/40858).
        attention = "eager" if place.type == "mps" else None
        dtype = torch.bfloat16 if is_mixed else torch.float32
        try:
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model: Any = AutoModelForCausalLM.from_pretrained(
                name, dtype=dtype, attn_implementation=attention, trust_remote_code=False
            )
        except (OSError, ValueError, SafetensorError) as error:
            reason = str(error).strip().partition("\n")[0]
            advice = "Give a folder, or a name on the Hugging Face Hub."
            raise CohabitError(f"The model {name} cannot be loaded. {advice} ({reason})", "no_model") from error
        if not tokenizer.chat_template:
            raise CohabitError(f"{name} has no chat template. Give an instruct or chat model.", "no_template")
        if model.num_parameters() >= _CHECKPOINTING_FROM if checkpointing is None else checkpointing:
            model.activation_checkpointing_enable()
        if is_mixed and type(head := model.get_output_embeddings()) is torch.nn.Linear:
            model.set_output_embeddings(_WideHead(head))
        try:
            return cls(name, model.to(place), tokenizer)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            raise CohabitError(
                f"{name} does not fit in the free memory of {place.type}. Take a smaller model.", "memory"
            ) from error

    def precision(self) -> AbstractContextManager[Any]:
        """The context for a forward pass: mixed precision if the model is in bfloat16. The adapter stays float32."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def prompt_tokens(self, messages: Sequence[Message], arguments: Mapping[str, Any] | None = None) -> list[int]:
        """`arguments` are variables of the chat template, such as Qwen3's `enable_thinking`."""
        arguments = arguments or {}
        self.check_template_arguments(arguments)
        chat = [{"role": message.role, "content": self._as_text(message.content)} for message in messages]
        if not self._takes_system and len(chat) > 1 and chat[0]["role"] == "system":
            chat[:2] = [{"role": "user", "content": f"{chat[0]['content']}\n\n{chat[1]['content']}"}]
        try:
            text = self.tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False, **arguments)
        except (TemplateError, TypeError) as error:
            given = f" with the chat_template_kwargs {dict(arguments)}" if arguments else ""
            raise CohabitError(f"The chat template of {self.name} fails{given}: {error}", "bad_template") from error
        return self._encode(text)

    def check_template_arguments(self, arguments: Mapping[str, Any]) -> None:
        """Refuses a name that Transformers would take as an option of its own, and warns once of an unused one."""
        for name in arguments.keys() - self._checked_arguments:
            if name == "messages" or name in inspect.signature(self.tokenizer.apply_chat_template).parameters:
                advice = "Give only variables of the chat template, such as enable_thinking."
                raise CohabitError(f"chat_template_kwargs cannot set {name}. {advice}", "bad_template")
            if name not in re.findall(r"\w+", self.tokenizer.get_chat_template()):
                print(f"warning: The chat template of {self.name} does not use {name!r}.", file=sys.stderr)
            self._checked_arguments.add(name)

    def reply_tokens(self, text: str) -> list[int]:
        return [*self._encode(self._as_text(text)), self._end_of_turn]

    def inputs(self, rows: Sequence[Sequence[int]]) -> dict[str, torch.Tensor]:
        """The model's inputs, padded on the left so that every row's last token is in the last column."""
        longest = max(map(len, rows))
        ids = torch.tensor([[self._end_of_turn] * (longest - len(row)) + list(row) for row in rows], device=self.device)
        mask = torch.tensor([[0] * (longest - len(row)) + [1] * len(row) for row in rows], device=self.device)
        return {"input_ids": ids, "attention_mask": mask, "position_ids": (mask.cumsum(1) - 1).clamp(min=0)}

    def _accepts(self, chat: list[dict[str, str]]) -> bool:
        try:
            self.tokenizer.apply_chat_template(chat, tokenize=False)
        except TemplateError:
            return False
        return True

    def _encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def _as_text(self, text: str) -> str:
        """Breaks up the names of special tokens, so that a message which quotes one cannot end the turn."""
        return self._specials.sub(lambda found: _ZERO_WIDTH_SPACE.join((found[0][0], found[0][1:])), text)

    def _find_end_of_turn(self) -> int:
        """The token that ends a reply. Some chat templates use another than the tokenizer's end-of-text token."""
        chat = [{"role": "user", "content": "Ready?"}, {"role": "assistant", "content": "Quite."}]
        after = self.tokenizer.apply_chat_template(chat, tokenize=False).rpartition("Quite.")[2]
        return next((token for token in self._encode(after) if token in self.stops), self.stops[0])


def packed(lengths: Sequence[int], max_tokens: int) -> list[list[int]]:
    """Groups row indices by similar length. A batch has at most `max_tokens` once padded, unless it has one row."""
    batches: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        if batches and (len(batches[-1]) + 1) * lengths[batches[-1][0]] <= max_tokens:
            batches[-1].append(row)
        else:
            batches.append([row])
    return batches
