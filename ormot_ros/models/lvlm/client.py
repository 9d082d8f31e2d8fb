"""Requests to an OpenAI-compatible server: concurrent, timed, and silent about the key."""

import asyncio
import math
import os
import re
import ssl
from collections.abc import Mapping, Sequence
from typing import Any

import httpx
from anyio.from_thread import start_blocking_portal

from ormot_ros.errors import OrmotError
from ormot_ros.settings.lvlm import LvlmSettings

KEY_VARIABLE = "ORMOT_LVLM_API_KEY"
_QUOTED_CHARACTERS = 200
_BUSY = (429, 503)
_PAUSES_S = (0.25, 1.0, 3.0)
_LONGEST_PAUSE_S = 5.0


class ChatClient:
    """Posts chat completions. Errors drop their causes, which hold the request and its key."""

    def __init__(self, settings: LvlmSettings) -> None:
        self._settings = settings
        self._url = _base_url(settings.server)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch("[!-~]*", self._key):
            raise OrmotError(f"{KEY_VARIABLE} holds spaces or characters that are not ASCII")
        self._tls = ssl.create_default_context()

    def complete(self, requests: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Give each request's first choice. One failure abandons the others."""
        # A loop in a thread of its own works whether or not the caller has one running.
        with start_blocking_portal() as portal:
            return portal.call(self._post_all, requests)

    async def _post_all(self, requests: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        turns = asyncio.Semaphore(self._settings.batch)
        # No proxy and no redirect: pictures and key go to the configured server alone.
        async with httpx.AsyncClient(
            base_url=self._url,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            verify=self._tls,
            timeout=None,
            trust_env=False,
        ) as http:
            tasks = [asyncio.create_task(self._post(http, turns, body)) for body in requests]
            try:
                return await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _post(
        self, http: httpx.AsyncClient, turns: asyncio.Semaphore, body: Mapping[str, Any]
    ) -> dict[str, Any]:
        limit_s = self._settings.timeout_s
        try:
            async with turns:
                response = await asyncio.wait_for(_patiently(http, body), limit_s)
        except asyncio.TimeoutError:
            problem = f"gave no answer in {limit_s:g} s; raise lvlm.timeout_s or lower lvlm.batch"
        except (httpx.HTTPError, OSError) as error:
            problem = f"cannot be reached ({self._quote(str(error) or type(error).__name__)})"
        else:
            return self._choice(response)
        raise self.failure(problem)

    def _choice(self, response: httpx.Response) -> dict[str, Any]:
        status = response.status_code
        if status in (401, 403):
            raise self.failure(f"refused the key (HTTP {status}); check {KEY_VARIABLE}")
        if status in _BUSY:
            raise self.failure(
                f"is busy or still loading (HTTP {status}: {self._quote(response.text)}); "
                "wait, or lower lvlm.batch or grounding.rate_hz"
            )
        if status != 200:
            hint = "; check lvlm.server and lvlm.model" if status == 404 else ""
            raise self.failure(f"answered HTTP {status}: {self._quote(response.text)}{hint}")
        try:
            return dict(response.json()["choices"][0])
        except (ValueError, LookupError, TypeError):
            raise self.failure("did not answer with a chat completion; check lvlm.server") from None

    def failure(self, problem: str) -> OrmotError:
        """Word a problem with this server."""
        return OrmotError(f"the LVLM server at {self._url} {problem}")

    def _quote(self, text: str) -> str:
        if self._key:
            # JSON may put a backslash before any character of a key that the server echoes.
            text = re.sub(r"\\*".join(map(re.escape, self._key)), "[key]", text)
        return " ".join(text.split())[:_QUOTED_CHARACTERS]


async def _patiently(http: httpx.AsyncClient, body: Mapping[str, Any]) -> httpx.Response:
    """Ask a busy server a few more times, no sooner than it wishes."""
    for pause_s in (*_PAUSES_S, math.inf):
        response = await http.post("chat/completions", json=body)
        wish = response.headers.get("Retry-After", "")
        wait_s = max(pause_s, int(wish) if wish.isdecimal() else 0)
        if response.status_code not in _BUSY or wait_s > _LONGEST_PAUSE_S:
            break
        await asyncio.sleep(wait_s)
    return response


def _base_url(server: str) -> str:
    # The setting is not quoted, in case it holds a secret.
    if any(mark in server for mark in "@?#"):
        raise OrmotError(
            f"lvlm.server must hold no user, password or query; put the key in {KEY_VARIABLE}"
        )
    unusable = OrmotError("lvlm.server must be a URL such as http://host:8000/v1")
    try:
        url = httpx.URL(server.strip())
    except httpx.InvalidURL:
        raise unusable from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise unusable
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return str(url.copy_with(path=path or "/v1"))
