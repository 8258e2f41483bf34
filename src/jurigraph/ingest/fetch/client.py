"""A polite HTTP client: one request at a time, a pause between them, and retries that back off."""

import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import requests

from jurigraph.errors import JurigraphError
from jurigraph.ingest.files import MAX_DOCUMENT_BYTES

_ATTEMPTS = 5
_LONGEST_WAIT = 300
_TRY_AGAIN = {202, 429, 500, 502, 503, 504}


class ServiceError(JurigraphError):
    """A service that gave no usable answer."""


class Client:
    def __init__(self, pause: float) -> None:
        self._pause = pause
        self._next = 0.0
        self.session = requests.Session()
        self.session.headers["User-Agent"] = f"jurigraph/{version('jurigraph')} (legal research)"

    def request(
        self, method: str, url: str, is_ready: Callable[[bytes], object] = bool, **options: Any
    ) -> tuple[int, bytes]:
        """The status and the body. A success whose body is not ready is tried again."""
        for attempt in range(_ATTEMPTS):
            time.sleep(max(self._next - time.monotonic(), 0))
            wait = self._pause * 2 ** (attempt + 1)
            try:
                with self.session.request(method, url, timeout=(15, 90), stream=True, **options) as reply:
                    status, body = reply.status_code, _limited(reply)
                    asked = reply.headers.get("Retry-After", "")
                if status not in _TRY_AGAIN and (status >= 300 or is_ready(body)):
                    self._next = time.monotonic() + self._pause
                    return status, body
                cause = f"HTTP {status} {body[:100].decode(errors='replace')}".strip()
                wait = max(wait, min(int(asked), _LONGEST_WAIT)) if asked.isdecimal() else wait
            except requests.RequestException as error:
                cause = type(error).__name__
            self._next = time.monotonic() + wait
        raise ServiceError(f"{url} gave no answer in {_ATTEMPTS} tries ({cause}). Run this again later: it resumes.")


def _limited(reply: requests.Response) -> bytes:
    body = bytearray()
    for chunk in reply.iter_content(1 << 16):
        body += chunk
        if len(body) > MAX_DOCUMENT_BYTES:
            raise ServiceError(f"{reply.url} sent over {MAX_DOCUMENT_BYTES >> 20} MB, which no decision is.")
    return bytes(body)
