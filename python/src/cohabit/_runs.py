"""Reads a run folder into a data frame. It needs neither Node nor a server."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cohabit._errors import CohabitError

if TYPE_CHECKING:
    import pandas

RUN_FORMAT = "cohabit-run"
RUN_VERSION = 1
# The columns that every episode has, so that a run with no finished episode has them too.
COLUMNS = ["id", "scenario", "index", "repeat", "success", "progress", "ticks", "decisions", "messages"]


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / "manifest.json").read_bytes())
    except (OSError, ValueError) as error:
        raise CohabitError(f"{folder} is not a run: its manifest.json cannot be read ({error}).") from error
    if not isinstance(manifest, dict) or manifest.get("format") != RUN_FORMAT:
        raise CohabitError(f"{folder} is not a run. Give a folder that cohabit run wrote.")
    if manifest.get("version") != RUN_VERSION:
        raise CohabitError(f"{folder} was written by a later version of Cohabit. Upgrade this package.")
    return manifest


def _read_rows(path: Path) -> list[dict[str, Any]]:
    """An episode that was played again has a second line, and the later one counts."""
    if not path.exists():
        return []
    rows: dict[str, dict[str, Any]] = {}
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = json.loads(line)
            except ValueError:
                continue  # A run that is being written, or was killed, may end in half a line.
            if not isinstance(row, dict) or any(key not in row for key in COLUMNS):
                raise CohabitError(f"{path}:{number}: This line is not an episode's row.")
            rows[row["id"]] = row
    return sorted(rows.values(), key=lambda row: (row["index"], row["repeat"]))


def read_run(folder: str | os.PathLike[str]) -> pandas.DataFrame:
    """A run's finished episodes, one row each, ordered by task and then by repeat.

    Tags and each seat's counts get columns of their own, such as `tags.task` and `seats.0.calls`.
    The `run` and `team` columns tell runs apart once their frames are concatenated.
    """
    try:
        import pandas
    except ImportError as error:
        raise ImportError("read_run needs pandas. Install it, or install this package's pandas extra.") from error
    path = Path(folder).expanduser()
    manifest = _read_manifest(path)
    rows = _read_rows(path / "episodes.jsonl")
    for row in rows:
        row["seats"] = {str(seat): counts for seat, counts in enumerate(row.get("seats", []))}
        row["replay"] = str(path.absolute() / row["replay"])
    frame = pandas.json_normalize(rows) if rows else pandas.DataFrame(columns=COLUMNS)
    frame.insert(0, "run", str(path))
    frame.insert(1, "team", ",".join(seat["policy"] for seat in manifest["team"]))
    return frame
