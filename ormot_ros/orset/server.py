"""The review page's server: on loopback, behind a secret path, saving each edit as it is made."""

import json
import mimetypes
import re
import secrets
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ormot_ros.errors import OrmotError
from ormot_ros.orset.drafts import refined_views
from ormot_ros.orset.pictures import Pictures
from ormot_ros.orset.review import Review
from ormot_ros.orset.sentence import Sentence
from ormot_ros.orset.types import TYPES

_PAGE = {"": "page.html", "page.js": "page.js", "page.css": "page.css"}
_PICTURE = re.compile(r"pictures/[a-z0-9-]+\.jpg")
_MAX_EDIT_BYTES = 1 << 20


class ReviewServer(ThreadingHTTPServer):
    """Serves one scene's review at `url`."""

    def __init__(self, review: Review, pictures: Pictures, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise OrmotError(f"cannot listen on port {port}: {error}; change --port") from error
        self.review, self.pictures = review, pictures
        # Kept with the work, so that a page left open finds the server again after a restart.
        secret = review.work / "secret"
        if not secret.exists():
            secret.touch(mode=0o600)
            secret.write_text(secrets.token_urlsafe(16))
        self.root = f"/{secret.read_text()}/"
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}"
        self._saving = threading.Lock()

    def state(self) -> dict[str, Any]:
        """Give all that the page shows."""
        return {
            "scene": self.review.labels.scene,
            "types": TYPES,
            "pictures": self.pictures.model_dump(),
            "refined": refined_views(self.review.work),
            "sentences": [self._shown(sentence) for sentence in self.review.sentences()],
        }

    def save(self, sentence: Sentence) -> dict[str, Any]:
        """Keep an edit, and give it back as it was stored."""
        with self._saving:
            return self._shown(self.review.save(sentence))

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Say nothing of a page that was reloaded or closed before its answer came."""
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def _shown(self, sentence: Sentence) -> dict[str, Any]:
        review = self.review
        return {
            **sentence.model_dump(),
            "problem": review.problem(sentence),
            "left_out": review.left_out(sentence),
        }


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer

    def do_GET(self) -> None:
        name = self._name()
        if name == "state":
            self._send(json.dumps(self.server.state()).encode(), "application/json")
        elif name in _PAGE:
            self._send_file(Path(__file__).with_name(_PAGE[name]))
        elif name and _PICTURE.fullmatch(name):
            self._send_file(self.server.review.work / name)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_PUT(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self._name() != "sentence":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif not length.isdecimal() or int(length) > _MAX_EDIT_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            try:
                saved = self.server.save(Sentence.model_validate_json(self.rfile.read(int(length))))
            except ValidationError:
                self.send_error(HTTPStatus.BAD_REQUEST)
            except (OrmotError, OSError) as error:
                self._send(str(error).encode(), "text/plain", HTTPStatus.INTERNAL_SERVER_ERROR)
            else:
                self._send(json.dumps(saved).encode(), "application/json")

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _name(self) -> str | None:
        root = self.server.root
        inside = secrets.compare_digest(self.path[: len(root)].encode(), root.encode())
        return self.path[len(root) :] if inside else None

    def _send_file(self, path: Path) -> None:
        if path.is_file():
            self._send(path.read_bytes(), mimetypes.types_map[path.suffix])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, body: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", "default-src 'self'; img-src 'self' data:")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
