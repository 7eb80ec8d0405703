"""Draws the server's map of a house from above, with +x to the right and +z down."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Frame = NDArray[np.uint8]

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 4}
"""A frame is one step, and steps vary in simulated time, so the rate is only one that is easy to follow."""

_PIXELS, _MARGIN_PIXELS = 512, 12
_AGENT_METRES, _OBJECT_METRES, _HEADING_METRES = 0.2, 0.1, 0.45
_WALL, _FLOOR, _DOOR, _FURNITURE, _OBJECT, _AGENT = "#3a3f47", "#f1ede4", "#8a4b1f", "#b9b2a4", "#e08a00", "#1f6fd0"


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *METADATA["render_modes"]):
        raise ValueError('render_mode is "rgb_array" or None. To watch in 3D, open the viewer of a cohabit serve.')
    return render_mode


def _footprint(piece: dict[str, Any]) -> list[tuple[float, float]]:
    (x, _, z), (width, _, depth), yaw = piece["position"], piece["size"], math.radians(piece["yaw"])
    corners = [(across * width / 2, along * depth / 2) for across, along in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    sin, cos = math.sin(yaw), math.cos(yaw)
    return [(x + u * cos + v * sin, z - u * sin + v * cos) for u, v in corners]


def draw_map(house: dict[str, Any]) -> Frame:
    """Every frame has the same size, whatever the house, since video recorders need that."""
    corners = np.reshape([area for room in house["rooms"] for area in room["areas"]], (-1, 2))
    low, high = corners.min(axis=0), corners.max(axis=0)
    scale = (_PIXELS - 2 * _MARGIN_PIXELS) / (high - low).max()

    def pixels(points: Iterable[Sequence[float]]) -> list[tuple[float, float]]:
        return [(x, y) for x, y in (np.array(list(points)) - (low + high) / 2) * scale + _PIXELS / 2]

    image = Image.new("RGB", (_PIXELS, _PIXELS), _WALL)
    draw = ImageDraw.Draw(image)
    for room in house["rooms"]:
        for area in room["areas"]:
            draw.rectangle(pixels([area[:2], area[2:]]), _FLOOR)
    for doorway in house["doorways"]:
        draw.rectangle(pixels([doorway["area"][:2], doorway["area"][2:]]), _DOOR if doorway["isClosed"] else _FLOOR)
    for piece in house["furniture"]:
        draw.polygon(pixels(_footprint(piece)), _FURNITURE)
    for room in house["rooms"]:
        left, top, right, bottom = room["areas"][0]
        draw.text(pixels([((left + right) / 2, (top + bottom) / 2)])[0], room["name"], _WALL, anchor="mm")
    for thing in house["objects"]:
        draw.circle(pixels([thing["position"]])[0], _OBJECT_METRES * scale, thing.get("colour", _OBJECT), _WALL)
    for agent in house["agents"]:
        (x, z), heading = agent["position"], math.radians(agent["heading"])
        centre, ahead = pixels(
            [(x, z), (x + _HEADING_METRES * math.sin(heading), z + _HEADING_METRES * math.cos(heading))]
        )
        draw.circle(centre, _AGENT_METRES * scale, _AGENT)
        draw.line([centre, ahead], _AGENT, width=2)
        draw.text((centre[0], centre[1] - _AGENT_METRES * scale), agent["name"], _AGENT, anchor="md")
    return np.array(image)
