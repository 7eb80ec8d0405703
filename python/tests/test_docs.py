import json

import pytest
from support import COHABIT, examples_in, output_of

AGENT, TEAM, VECTOR, CAMERA = examples_in("docs/python.md")


def printed_by(example, capsys):
    exec(example, {"__name__": "__main__"})
    return [float(line) for line in capsys.readouterr().out.split()]


def test_the_agent_scores_the_same_alone_and_in_a_run(tmp_path, capsys):
    scores = printed_by(AGENT, capsys)
    (tmp_path / "greedy.py").write_text(AGENT, encoding="utf8")
    flags = ["--team", "py:greedy:Greedy,scripted", "--episodes", "2", "--json"]
    rows = json.loads(output_of(*COHABIT, "run", "transport-small", *flags, cwd=tmp_path))["episodes"]
    assert scores == pytest.approx([row["progress"] for row in rows])
    assert min(scores) > 0


def test_the_team_example_plays_to_the_end(capsys):
    (progress,) = printed_by(TEAM, capsys)
    assert 0 <= progress <= 1


def test_the_vector_example_earns_rewards(capsys):
    (total,) = printed_by(VECTOR, capsys)
    assert total > 0


def test_the_camera_example_prints_a_picture_and_its_things(capsys):
    exec(CAMERA, {"__name__": "__main__"})
    assert capsys.readouterr().out.startswith("(84, 84, 3) ['")
