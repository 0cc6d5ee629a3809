import json
import re
import ssl
import time
from typing import Any

import httpx

from ._errors import RequestError

BUSY_PAUSE_SECONDS = 0.5


def encode(body: object) -> bytes:
    # UTF-8 has no lone surrogates. Python's escape for one is also JSON's.
    text = json.dumps(body, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode("utf-8", "backslashreplace")


class Transport:
    """JSON over HTTP, HTTPS or a Unix socket. Threads may share it."""

    def __init__(self, url: str, token: str, timeout: float) -> None:
        self._url, self._token, self._timeout = url, token, timeout
        socket = re.sub(r"^unix:(?://(?=/))?", "", url) if url.startswith("unix:") else None
        self._base = "http://localhost" if socket else url.rstrip("/")
        # A proxy from the environment would see the token, and could answer in the sidecar's place.
        self._http = httpx.Client(
            trust_env=False,
            transport=httpx.HTTPTransport(uds=socket, verify=ssl.create_default_context()),
        )

    def send(
        self,
        method: str,
        path: str,
        payload: bytes | None = None,
        patience: float = 0,
        headers: dict[str, str] | None = None,
    ) -> Any:
        """Gives the JSON of a 2xx answer. Anything else raises `RequestError`. `patience` adds to the timeout."""
        deadline = time.monotonic() + self._timeout + patience
        while True:
            try:
                return self._send_once(method, path, payload, patience, headers)
            except RequestError as error:
                # A sidecar that is busy with large requests has not taken this one, and soon has room for it.
                if error.code != "busy" or time.monotonic() > deadline:
                    raise
            time.sleep(BUSY_PAUSE_SECONDS)

    def _send_once(
        self, method: str, path: str, payload: bytes | None, patience: float, headers: dict[str, str] | None
    ) -> Any:
        # httpx would quote a malformed token in its error, which the model reads.
        if not re.fullmatch(r"[!-~]+", self._token):
            raise RequestError(
                "Zonegate needs a token. Set $ZONEGATE_TOKEN to the output of: zonegate token create --scope host",
                "unauthenticated",
            )
        headers = {**(headers or {}), "authorization": f"Bearer {self._token}", "content-type": "application/json"}
        try:
            response = self._http.request(
                method, self._base + path, content=payload, headers=headers, timeout=self._timeout + patience
            )
            body = None if response.status_code == 204 else response.json()
        except Exception as cause:
            raise RequestError(f"Zonegate cannot be reached at {self._url}: {cause}") from cause
        if response.is_success:
            return body
        match body:
            case {"code": str(code), "detail": str(detail)}:
                raise RequestError(detail, code)
        raise RequestError(f"{self._url} answered with status {response.status_code}")

    def close(self) -> None:
        self._http.close()
