"""Converts between an agent's view, as the server sends it, and Gymnasium's spaces."""

import json
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cohabit._pictures import IMAGE_TYPES, array_of, details_of, shape_of

View = dict[str, Any]
Observation = Any
"""A dict of arrays or, with `flat`, one array."""
Info = dict[str, Any]
Action = SupportsIndex | str

# Longer replies are cut to their last characters, since a message over 1 MB would close the connection.
MAX_REPLY_LENGTH = 20_000


class _AnyText(spaces.Space[str]):
    """The space of all strings. Gymnasium's Text has a fixed alphabet, and agents may say anything."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return ""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


@dataclass(frozen=True)
class Coding:
    features: Sequence[str]
    has_text: bool
    max_options: int
    is_flat: bool
    camera: dict[str, Any] | None

    def terms(self) -> dict[str, Any]:
        terms = {"features": list(self.features) or False, "text": self.has_text, "max_options": self.max_options}
        return terms | {"camera": self.camera}

    @property
    def image_shapes(self) -> dict[str, tuple[int, ...]]:
        return {image: shape_of(image, self.camera) for image in self.camera["images"]} if self.camera else {}

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(self.max_options)

    def observation_space(self) -> spaces.Space[Any]:
        if self.is_flat:
            return spaces.Box(-np.inf, np.inf, (self.max_options * (1 + len(self.features)),), np.float32)
        parts: dict[str, spaces.Space[Any]] = {"action_mask": spaces.Box(0, 1, (self.max_options,), np.int8)}
        if self.features:
            parts["observation"] = spaces.Box(-np.inf, np.inf, (self.max_options, len(self.features)), np.float32)
        if self.has_text:
            parts["text"] = _AnyText()
        for image, shape in self.image_shapes.items():
            kind = np.dtype(IMAGE_TYPES[image]).type
            parts[image] = spaces.Box(0, np.inf if kind is np.float32 else np.iinfo(kind).max, shape, kind)
        return spaces.Dict(parts)

    def masks(self, views: Sequence[View]) -> NDArray[np.bool_]:
        counts = np.array([len(view.get("options", ())) or 1 for view in views])
        return np.arange(self.max_options) < counts[:, None]

    def observation(self, view: View) -> Observation:
        batch = self.observations([view])
        return batch[0] if self.is_flat else {key: values[0] for key, values in batch.items()}

    def observations(self, views: Sequence[View]) -> Observation:
        """The observations of many environments, stacked as Gymnasium's vector environments stack them."""
        batch: Observation = {"action_mask": self.masks(views).astype(np.int8)}
        if self.features:
            batch["observation"] = np.zeros((len(views), self.max_options, len(self.features)), np.float32)
            for env, view in enumerate(views):
                if len(rows := view.get("features", ())):
                    batch["observation"][env, : len(rows)] = rows
        if self.has_text:
            batch["text"] = tuple(view.get("text", "") for view in views)
        for image, shape in self.image_shapes.items():
            batch[image] = np.zeros((len(views), *shape), IMAGE_TYPES[image])
            for env, view in enumerate(views):
                if "picture" in view:
                    batch[image][env] = array_of(image, view["picture"])
        if self.is_flat:
            return np.concatenate([part.reshape(len(views), -1) for part in batch.values()], axis=1, dtype=np.float32)
        return batch

    def results_in(self, frame: bytes) -> list[dict[str, Any]]:
        """Reads the binary reply to a batch. Each view's features and images are over the frame's own bytes."""
        end = 4 + int.from_bytes(frame[:4], "little")
        results: list[dict[str, Any]] = json.loads(frame[4:end])
        views = [result["observation"] for result in results]
        if self.features:
            count = sum(len(view["options"]) for view in views) * len(self.features)
            rows, start = np.frombuffer(frame, "<f4", count, end).reshape(-1, len(self.features)), 0
            for view in views:
                view["features"] = rows[start : start + len(view["options"])]
                start += len(view["options"])
            end += rows.nbytes
        for picture in [view["picture"] for view in views if "picture" in view]:
            for image in [image for image in IMAGE_TYPES if image in picture]:
                start, end = end, end + picture[image]
                picture[image] = memoryview(frame)[start:end]
        return results


def info_of(view: View) -> Info:
    info: Info = {"options": list(view.get("options", ())), "omitted": view.get("omitted", 0)}
    for key in ("raw", "image", "result", "interrupted"):
        if key in view:
            info[key] = view[key]
    if "picture" in view:
        info["picture"] = details_of(view["picture"])
    if "result" in view:
        # JSON turns 1.0 into 1, and a vector environment's array takes the type of its first value, so force a float.
        info["result"] = view["result"] | {"progress": float(view["result"]["progress"])}
    return info


def command_of(action: Action, view: View) -> str:
    """The command for an action. An option number that is out of range (masked) is taken as action 0."""
    if isinstance(action, str):
        return action[-MAX_REPLY_LENGTH:]
    try:
        number = operator.index(action)
    except TypeError:
        raise TypeError(f"An action is a whole number or a command as text, and not {action!r:.80}.") from None
    options: list[str] = view["options"]
    return options[number if 0 <= number < len(options) else 0]
