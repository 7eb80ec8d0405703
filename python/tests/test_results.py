import json
import shutil

import pytest
from support import COHABIT, ROOT, output_of
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import cohabit

RELEASED = ROOT / "test/formats/fixtures/0.1.0"


def test_a_run_is_read_as_the_command_reports_it(tmp_path):
    flags = ["--index", "2,0", "--repeats", "2", "--laws", str(RELEASED / "laws.yaml"), "--out", "run", "--json"]
    rows = json.loads(output_of(*COHABIT, "run", "transport-small", *flags, cwd=tmp_path))["episodes"]
    frame = cohabit.read_run(tmp_path / "run")
    for key in ["id", "index", "repeat", "success", "progress", "hash", "replay"]:
        assert frame[key].tolist() == [row[key] for row in rows]
    assert frame["tags.task"].tolist() == [row["tags"]["task"] for row in rows]
    assert frame["seats.1.calls"].tolist() == [row["seats"][1]["calls"] for row in rows]
    assert (frame["success"].dtype, set(frame["team"])) == (bool, {"scripted,scripted"})


def test_the_later_row_counts_and_half_a_line_is_skipped(tmp_path):
    folder = shutil.copytree(RELEASED / "run", tmp_path / "run")
    line = (folder / "episodes.jsonl").read_text(encoding="utf8").strip()
    again = json.dumps({**json.loads(line), "ticks": 7, "house": "a\u2028b"}, ensure_ascii=False)
    (folder / "episodes.jsonl").write_bytes(f"\ufeff{line}\r\n{again}\r\n{line[:40]}é".encode()[:-1])
    assert cohabit.read_run(folder)[["ticks", "house"]].values.tolist() == [[7, "a\u2028b"]]
    (folder / "episodes.jsonl").unlink()
    assert cohabit.read_run(folder)["progress"].tolist() == []


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("manifest.json", "{", "cannot be read"),
        ("manifest.json", "[]", "is not a run"),
        ("manifest.json", '{"format": "cohabit-run", "version": 2}', "later version"),
        ("episodes.jsonl", '\n{"id": "a"}\n', r"episodes\.jsonl:2: This line is not"),
    ],
)
def test_a_bad_run_is_refused(tmp_path, name, text, message):
    folder = shutil.copytree(RELEASED / "run", tmp_path / "run")
    (folder / name).write_text(text, encoding="utf8")
    with pytest.raises(cohabit.CohabitError, match=message):
        cohabit.read_run(folder)


def test_tensorboard_reads_every_metric_of_a_resumed_training_once(tmp_path):
    (tmp_path / "short.yaml").write_text("episodes: 2\nvalEpisodes: 1\n", encoding="utf8")
    train = [*COHABIT, "train", "transport-small", "--method", "short.yaml", "--workers", "1", "--out", "out"]
    output_of(*train, "--iterations", "1", cwd=tmp_path)
    output_of(*train, "--iterations", "2", cwd=tmp_path)
    rows = [json.loads(line) for line in (tmp_path / "out/metrics.jsonl").read_text(encoding="utf8").splitlines()]
    events = EventAccumulator(str(tmp_path / "out"), purge_orphaned_data=False).Reload()
    tags = {tag.split("/")[1]: tag for tag in events.Tags()["scalars"]}
    assert {"val/valProgress", "train/policyLoss", "time/seconds"} <= set(tags.values())
    assert set(tags) == {key for row in rows for key in row} - {"iteration", "policyVersion"}
    for key, tag in tags.items():
        expected = [(row["iteration"], pytest.approx(row[key], rel=1e-5)) for row in rows if key in row]
        assert [(event.step, event.value) for event in events.Scalars(tag)] == expected
    assert [event.step for event in events.Scalars("time/seconds")] == [0, 1, 2]
