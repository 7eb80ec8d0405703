import asyncio
import contextlib
import random
import threading
from types import SimpleNamespace

import pytest
from support import PATIENCE, TOKEN, read_json, serving

import cohabit
from cohabit import Agent, Answer, CohabitError, _client


class Brief(Agent):
    """Makes a few seeded moves."""

    def __init__(self, seat):
        super().__init__(seat)
        self.random = random.Random(seat.seed)
        self.turns = []

    def act(self, turn):
        self.turns.append(turn.number)
        assert self.turns == list(range(len(self.turns))), "A turn was skipped, or decided twice."
        return self.random.choice(turn.options) if turn.number < 8 else "Done[]"


def play(*arguments, **settings):
    return asyncio.run(asyncio.wait_for(cohabit.play(*arguments, **settings), PATIENCE))


def hashes(endings):
    assert not any("interrupted" in ending for ending in endings)
    return [ending["result"]["hash"] for ending in endings]


@pytest.fixture(scope="module")
def expected(url):
    found = hashes(play(Brief, url, episodes=3))
    assert len(set(found)) == 3
    return found


def test_plain_agents_decide_at_once(url, expected):
    all_three = threading.Barrier(3)

    class Meeting(Brief):
        def act(self, turn):
            if turn.number == 0:
                all_three.wait(PATIENCE)
            return super().act(turn)

    assert hashes(play(Meeting, url, episodes=3, concurrency=3)) == expected


def test_async_agents_play_alike(url, expected):
    class Awaiting(Brief):
        async def act(self, turn):
            await asyncio.sleep(0)
            return super().act(turn)

    assert hashes(play(Awaiting, url, episodes=2, index=1, concurrency=2)) == expected[1:]


def test_notes_reach_the_replay_and_text_stays_text(url, served):
    words = 'Über "\u2028<b>😀\\'

    class Noting(Agent):
        include = ("text", "facts")

        def act(self, turn):
            assert len(turn.facts) == len(turn.options) > 1
            if turn.number == 0:
                chances = [1] + [0] * (len(turn.options) - 1)
                notes = {"system": turn.system, "prompt": turn.text, "reply": words, "policy_version": "v1"}
                return Answer("Wait[]", reasoning=words, tokens=(5, 7), probabilities=chances, **notes)
            return Answer("😀" * 2_000_000, prompt="é" * 200_000) if turn.number == 1 else "Done[]"

    (ending,) = play(Noting, url, episodes=1, seats=["Bob"], team=["scripted", "remote"])
    replay = read_json(served / ending["replay"])
    first, huge, *_ = (decision for decision in replay["decisions"] if decision["agent"] == "Bob")
    assert replay["team"][1]["player"] == "Noting"
    assert (first["reasoning"], first["reply"], first["policyVersion"]) == (words, words, "v1")
    assert (first["tokens"], first["probabilities"][:2]) == ({"prompt": 5, "reply": 7}, [1, 0])
    assert "Bob" in first["system"] + first["prompt"]
    assert huge["command"].startswith("😀") and "prompt" not in huge


@contextlib.asynccontextmanager
async def relay(url, is_cut):
    """Passes bytes on to the server, and breaks the connection in place of those that `is_cut`."""

    async def pump(reader, writer, is_upward):
        with contextlib.suppress(ConnectionError):
            while (data := await reader.read(1 << 16)) and not is_cut(data, is_upward):
                writer.write(data)
        writer.transport.abort()

    async def connect(reader, writer):
        near.transport = writer.transport
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(url.rpartition(":")[2]))
        await asyncio.gather(pump(reader, far_writer, True), pump(far_reader, writer, False))

    server = await asyncio.start_server(connect, "127.0.0.1", 0)
    near = SimpleNamespace(url=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    try:
        yield near
    finally:
        server.close()


@pytest.mark.parametrize("loses_commands", [True, False])
def test_lost_connections_change_nothing(url, expected, loses_commands):
    chance, cuts, is_playing = random.Random(1), [], [False]

    def is_cut(data, is_upward):
        if data.startswith(b"GET"):
            is_playing[0] = False
        is_playing[0] |= b'["seat"' in data
        if is_playing[0] and is_upward == loses_commands and len(cuts) < 5 and chance.random() < 0.4:
            cuts.append(data)
            return True
        return False

    async def main():
        async with relay(url, is_cut) as near:
            return await asyncio.wait_for(cohabit.play(Brief, near.url, episodes=3, concurrency=2), PATIENCE)

    assert hashes(asyncio.run(main())) == expected
    assert len(cuts) == 5


def test_a_seat_is_resumed_while_its_agent_thinks(url, expected):
    async def main():
        seatings, is_back = [], asyncio.Event()

        def is_cut(data, _):
            if b'["seat"' in data:
                seatings.append(data)
            if len(seatings) == 2:
                is_back.set()
            return False

        class Slow(Brief):
            async def act(self, turn):
                if turn.number == 1:
                    near.transport.abort()
                    await is_back.wait()
                return super().act(turn)

        async with relay(url, is_cut) as near:
            return await asyncio.wait_for(cohabit.play(Slow, near.url, episodes=1), PATIENCE)

    assert hashes(asyncio.run(main())) == expected[:1]


@pytest.mark.parametrize(
    ("act", "kind", "message"),
    [
        (lambda *_: 1 / 0, ZeroDivisionError, "division"),
        (lambda *_: next(iter([])), RuntimeError, "StopIteration"),
        (lambda *_: None, TypeError, "Faulty.act must return a command as text"),
        (lambda *_: Answer("Wait[]", probabilities=[float("nan")]), ValueError, "not finite"),
        (lambda *_: Answer("Wait[]", probabilities=[1]), CohabitError, "one for each of the"),
    ],
)
def test_a_faulty_agent_raises(url, act, kind, message):
    with pytest.raises(kind, match=message):
        play(type("Faulty", (Agent,), {"act": act}), url, episodes=2, concurrency=2)


def test_mistakes_are_named(url):
    with pytest.raises(CohabitError, match='no scenario named "transprot"') as caught:
        play(Brief, url, episodes=1, scenario="transprot")
    assert caught.value.code == "invalid"
    with pytest.raises(CohabitError, match="Give the URL"):
        play(Brief, "127.0.0.1:8000")
    with pytest.raises(TypeError, match="must define act"):
        play(Agent, url)
    with pytest.raises(TypeError, match="include must be a tuple"):
        play(type("Asking", (Brief,), {"include": "text"}), url)
    with pytest.raises(ValueError, match="Give episodes"):
        play(Brief)


def test_tokens_rates_and_a_server_that_dies(expected, monkeypatch):
    with serving("transport-small", "--no-save", "--max-rate", "20", COHABIT_TOKEN=TOKEN) as server:
        with pytest.raises(CohabitError, match="COHABIT_TOKEN") as caught:
            play(Brief, server.url)
        assert caught.value.code == "forbidden"
        monkeypatch.setenv("COHABIT_TOKEN", f"{TOKEN}\r\n")
        # A join takes a quarter of a second's allowance, so five at once are too many.
        assert hashes(play(Brief, server.url, episodes=5, concurrency=5))[:3] == expected

        monkeypatch.setattr(_client, "RECONNECT_SECONDS", 0.2)
        with pytest.raises(CohabitError, match=r"was lost for 0\.2 seconds"):
            play(type("Killing", (Agent,), {"act": lambda *_: server.kill() or "Wait[]"}), server.url, episodes=1)
        with pytest.raises(CohabitError, match="No Cohabit server answers"):
            play(Brief, server.url)
