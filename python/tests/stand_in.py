"""A stand-in language model, for comparing a tool's episodes with those of `cohabit run`."""

import contextlib
import json
import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import COHABIT, output_of, read_json

RESULT_KEYS = ("progress", "success", "ticks", "hash")
EPISODES = 2
# This harness asks the model at every waking, so the model can give the very commands that `scripted` gave.
HARNESS = "notes"


class StandIn:
    """Replies with `choose` during `run`. Afterwards it repeats those replies, and refuses any other request."""

    def __init__(self, choose):
        self.choose, self.replies, self.url = choose, {}, None
        self.is_recording = False

    def reply(self, messages):
        key = json.dumps([[message["role"], message["content"]] for message in messages])
        if self.is_recording and key not in self.replies:
            self.replies[key] = self.choose(messages)
        return self.replies[key]

    def run(self, team, harness, folder, *flags, episodes=EPISODES):
        self.is_recording = True
        replays = replays_of(folder, episodes, "--team", team, "--harness", harness, "--llm-url", self.url, *flags)
        self.is_recording = False
        return replays


def replays_of(folder, episodes, *flags):
    output_of(*COHABIT, "run", "coop", "--episodes", str(episodes), "--concurrency", "1", "--out", str(folder), *flags)
    rows = [json.loads(line) for line in (folder / "episodes.jsonl").read_text(encoding="utf8").splitlines()]
    return [read_json(folder / row["replay"]) for row in rows]


def scores_of(results):
    return [{key: result[key] for key in RESULT_KEYS} for result in results]


def like_scripted(folder):
    """A `choose` that gives each agent the commands of `scripted`, one after another."""
    commands = defaultdict(list)
    for replay in replays_of(folder, EPISODES, "--workers", "1"):
        for decision in replay["decisions"]:
            commands[decision["agent"]].append(decision["command"])

    def choose(messages):
        agent = re.search(r"You are (\w+)", messages[0]["content"])[1]
        return f"Thought: This is my plan.\nAction: {commands[agent].pop(0)}"

    return choose


class Server(ThreadingHTTPServer):
    # The default backlog of 5 would delay some of the thinkers, which all connect at once.
    request_queue_size = 64


@contextlib.contextmanager
def standing_in(choose):
    model = StandIn(choose)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                message = {"role": "assistant", "content": model.reply(request["messages"])}
            except KeyError:
                return self.answer(400, {"error": {"message": "cohabit run sent no such request."}})
            choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
            usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
            about = {"id": "reply", "object": "chat.completion", "created": 0, "model": request["model"]}
            self.answer(200, about | {"choices": choices, "usage": usage})

        def answer(self, status, body):
            data = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with Server(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()
