"""Reads the pictures that the server sends. NumPy is imported at the first, so that other agents start sooner."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

IMAGE_TYPES = {"colour": "u1", "depth": "<f4", "segments": "<u2"}
"""The type of each image's numbers, in the order in which a batch sends the images."""

Camera = Mapping[str, Any] | bool | None
"""A camera's settings, True for the defaults, or None or False for no camera."""


@dataclass(frozen=True, kw_only=True)
class Picture:
    """What an agent sees. An image that the camera's `images` leaves out is None."""

    colour: NDArray[np.uint8] | None = None
    depth: NDArray[np.float32] | None = None
    """Metres along the view axis, and 0 where nothing is seen."""
    segments: NDArray[np.uint16] | None = None
    """For each pixel, `n` if it shows `things[n - 1]`, and 0 where nothing is seen."""
    things: list[dict[str, Any]]
    pose: dict[str, Any]
    intrinsics: dict[str, float]


def settings_of(camera: Camera) -> dict[str, Any] | None:
    if isinstance(camera, Mapping):
        return dict(camera)
    if camera is None or isinstance(camera, bool):
        return {} if camera else None
    raise TypeError(f'camera is True, or settings such as {{"width": 64, "height": 64}}, and not {camera!r:.80}.')


def shape_of(image: str, size: Mapping[str, Any]) -> tuple[int, ...]:
    return (size["height"], size["width"], 3) if image == "colour" else (size["height"], size["width"])


def array_of(image: str, sent: Mapping[str, Any]) -> NDArray[Any]:
    """One image of a picture, from its bytes or their base64. The array is read-only."""
    import numpy as np

    data = base64.b64decode(sent[image]) if isinstance(sent[image], str) else sent[image]
    return np.frombuffer(data, IMAGE_TYPES[image]).reshape(shape_of(image, sent))


def details_of(sent: Mapping[str, Any]) -> dict[str, Any]:
    return {key: sent[key] for key in ("things", "pose", "intrinsics")}


def picture_of(sent: Mapping[str, Any]) -> Picture:
    images: dict[str, Any] = {image: array_of(image, sent).copy() for image in IMAGE_TYPES if image in sent}
    return Picture(**images, **details_of(sent))
