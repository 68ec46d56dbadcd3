"""What every request passes first: the key, the host, the body's size, the error bodies, and the metrics."""

import logging
import secrets
import time
import traceback
from urllib.parse import urlsplit

from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bertkit.errors import InputError
from bertkit.server import KEY_VARIABLE, is_loopback, limits
from bertkit.server.limits import Refusal

FILE_ROUTE = "/api/file"
_OPEN = {("GET", "/"), ("GET", "/health")}  # the page asks for the key itself


def error_response(path: str, status: int, message: str) -> Response:
    kind = limits.ERROR_TYPES.get(status, "Validation")
    body = (
        {"message": message, "code": status, "type": kind}
        if path.endswith("embeddings")
        else {"error": message, "error_type": kind}
    )
    return JSONResponse(body, status, {"Retry-After": "1"} if status == 429 else None)


class Guard:
    def __init__(self, app: ASGIApp, key: str | None, local_only: bool, registry: CollectorRegistry) -> None:
        self.app, self.key, self.local_only = app, key, local_only
        self.requests = Counter("bertkit_requests", "Requests answered", ["route", "status"], registry=registry)
        self.seconds = Histogram("bertkit_request_seconds", "Time to answer", ["route"], registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started, status = time.perf_counter(), 0

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            self._admit(scope)
            await self.app(scope, await _whole_body(scope, receive), send_and_note)
        except Exception as error:
            if status:
                raise
            await error_response(scope["path"], *_explained(error))(scope, receive, send_and_note)
        route = getattr(scope.get("route"), "path", "other")
        self.requests.labels(route, status).inc()
        self.seconds.labels(route).observe(time.perf_counter() - started)
        return None

    def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        # A web page elsewhere can point its own name at this machine, but cannot forge the Host header.
        if self.local_only and not is_loopback(urlsplit(f"//{headers.get('host', 'localhost')}").hostname or ""):
            raise Refusal(403, f"Without {KEY_VARIABLE} or --no-key, this server answers only as localhost.")
        if self.key and (scope["method"], scope["path"]) not in _OPEN:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode("latin-1"), self.key.encode()):
                raise Refusal(401, "Send the API key as `Authorization: Bearer KEY`.")


async def _whole_body(scope: Scope, receive: Receive) -> Receive:
    limit = limits.FILE_BYTES if scope["path"] == FILE_ROUTE else limits.BODY_BYTES
    declared, body, more = int(Headers(scope=scope).get("content-length", 0)), bytearray(), True
    while more and max(declared, len(body)) <= limit:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    if max(declared, len(body)) > limit:
        raise Refusal(413, f"The body is over the limit of {limit:,} bytes.")
    unread = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, Refusal):
        return error.status, str(error)
    if isinstance(error, InputError):
        return 422, str(error).encode(errors="replace").decode()
    # Its message could quote a user's text, so only its kind and place are logged.
    logging.getLogger("uvicorn.error").error(
        "%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    )
    return 424, "The model failed on this request."
