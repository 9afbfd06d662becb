"""The loopback server that Competitive Companion posts to."""

import re
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from countercase.errors import UserError
from countercase.problem.files import MAX_BYTES
from countercase.problem.formats.companion import CompanionTask, write_task
from countercase.problem.formats.settings import checked
from countercase.progress import Progress

PORTS = (10043, 10042, 6174, 4244, 1327)
"""Those that the extension posts to by default, without the two that editors use."""

_LOCAL_HOST = re.compile(r"(?:localhost|127\.0\.0\.1)(?::\d+)?")
_EXTENSION = re.compile(r"[\w-]+-extension://.+")


class Listener(HTTPServer):
    def __init__(self, folder: Path, port: int | None, progress: Progress) -> None:
        self.folder, self.progress = folder, progress
        self.tasks: list[CompanionTask] = []
        if folder.exists() and not folder.is_dir():
            raise UserError(f"{folder} is not a folder")
        ports = PORTS if port is None else (port,)
        for candidate in ports:
            try:
                super().__init__(("127.0.0.1", candidate), _Handler)
                return
            except (OSError, OverflowError) as error:
                reason = error
        raise UserError(f"cannot listen on port {' or '.join(map(str, ports))}: {reason}")

    def problems(self) -> Iterator[tuple[CompanionTask, Path]]:
        """Each as it arrives, with its new folder."""
        while True:
            self.handle_request()
            while self.tasks:
                task = self.tasks.pop()
                try:
                    yield task, write_task(task, self.folder)
                except OSError as error:
                    raise UserError(f"cannot write {error.filename}: {error.strerror}") from error

    def handle_error(self, request: object, client_address: object) -> None:
        self.progress("A connection broke off.")


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    timeout = 3

    def do_POST(self) -> None:
        status = self.objection()
        if status is None:
            try:
                self.server.tasks.append(
                    checked(CompanionTask, self.rfile.read(int(self.headers["Content-Length"])), "the post")
                )
            except UserError as error:
                self.server.progress(f"Ignored {error}")
                status = HTTPStatus.BAD_REQUEST
        else:
            self.server.progress(f"Refused a post that is not Competitive Companion's: {status.phrase}")
        self.send_response(status or HTTPStatus.OK)
        self.end_headers()

    def objection(self) -> HTTPStatus | None:
        """Any web page can post to a loopback port, but it cannot hide its origin or choose the Host header."""
        origin, length = self.headers["Origin"], self.headers.get("Content-Length", "")
        if not _LOCAL_HOST.fullmatch(self.headers.get("Host", "")) or (origin and not _EXTENSION.fullmatch(origin)):
            return HTTPStatus.FORBIDDEN
        if self.headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE
        if not re.fullmatch(r"[0-9]{1,18}", length):
            return HTTPStatus.LENGTH_REQUIRED
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE if int(length) > MAX_BYTES["settings file"] else None

    def log_message(self, format: str, *args: object) -> None:
        pass
