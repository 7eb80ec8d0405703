"""The learner's HTTP routes. They are internal to one version of Cohabit, and not a public interface."""

import asyncio
import hmac
import json
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from cohabit._errors import CohabitError
from cohabit.learner._backbone import Backbone, is_out_of_memory
from cohabit.learner._messages import PROTOCOL, CompletionRequest, Minibatch, OpenRequest, Sample
from cohabit.learner._session import Session

_MAX_BODY_BYTES = 1 << 31

_ROUTES: dict[str, Callable[[Session, bytes], Any]] = {
    "generate": lambda session, body: session.generate(TypeAdapter(list[CompletionRequest]).validate_json(body)),
    "score": lambda session, body: session.score(TypeAdapter(list[Sample]).validate_json(body)),
    "update": lambda session, body: session.update(Minibatch.model_validate_json(body)),
    "read/config": lambda session, _: session.read("config"),
    "read/weights": lambda session, _: session.read("weights"),
    "read/optimiser": lambda session, _: session.read("optimiser"),
    "write/start": lambda session, body: session.write("start", body),
    "write/weights": lambda session, body: session.write("weights", body),
    "write/optimiser": lambda session, body: session.write("optimiser", body),
}


def _refusal(status: int, code: str, message: str) -> web.Response:
    return web.json_response({"code": code, "message": message}, status=status)


def _failure(error: Exception) -> web.Response:
    if isinstance(error, CohabitError):
        return _refusal(409 if error.code == "taken" else 400, error.code or "invalid", str(error))
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return _refusal(400, "invalid", f"The learner cannot use {'.'.join(map(str, first['loc']))}: {first['msg']}.")
    if isinstance(error, FloatingPointError):
        return _refusal(500, "diverged", "The model's numbers are not finite.")
    if is_out_of_memory(error):
        return _refusal(500, "memory", str(error).partition("\n")[0])
    traceback.print_exception(error)
    return _refusal(500, "failed", f"{type(error).__name__}: {error}")


class _Host:
    """Serves one session at a time. A new session replaces the last, so a trainer can reconnect after a crash."""

    def __init__(self, backbone: Backbone, token: str) -> None:
        self._backbone, self._token = backbone, token
        self._session: Session | None = None
        self._thread = ThreadPoolExecutor(1)

    async def handle(self, request: web.Request) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {self._token}".encode()):
            return _refusal(401, "no_token", "The learner needs its token. Put it in COHABIT_TOKEN.")
        route = request.match_info["route"]
        if request.match_info["protocol"] != str(PROTOCOL) or route not in ("open", *_ROUTES):
            return _refusal(404, "version", "The learner is of another version of Cohabit. Install this one's there.")
        work = (route, request.headers.get("Session"), await request.read())
        try:
            answer = await asyncio.get_running_loop().run_in_executor(self._thread, self._answer, *work)
        except Exception as error:
            return _failure(error)
        return web.Response(body=answer) if isinstance(answer, bytes) else web.json_response(answer)

    def _answer(self, route: str, session: str | None, body: bytes) -> Any:
        if route == "open":
            return self._open(OpenRequest.model_validate_json(body))
        if not self._session or self._session.id != session:
            raise CohabitError("The learner was restarted, or another trainer has taken it.", "taken")
        return _ROUTES[route](self._session, body)

    def _open(self, opening: OpenRequest) -> dict[str, str]:
        backbone, last, self._session = self._backbone, self._session, None
        if last:
            last.close()
        self._session = Session(backbone, opening)
        placement = {"device": backbone.device.type, "precision": str(backbone.dtype).removeprefix("torch.")}
        return {"session": self._session.id, "model": backbone.name, **placement}


async def serve(backbone: Backbone, host: str, port: int, token: str) -> None:
    application = web.Application(client_max_size=_MAX_BODY_BYTES)
    application.router.add_post("/{protocol}/{route:.*}", _Host(backbone, token).handle)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, OverflowError) as error:
        raise CohabitError(f"It cannot listen on {host}, port {port}: {error}", "no_port") from error
    print(json.dumps({"url": f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"}), flush=True)
    await asyncio.Event().wait()
