"""The lasting process that starts programs, one at a time, and reports what each did.

It runs apart from the rest of the package and imports little: its size is the cost of each fork, and the least memory
that a run can report.
"""

import _socket
import os
import resource
import sys
import time
from _collections_abc import Generator

from . import folders, kernel, script_server, warm
from .confinement import Confinement, Launcher, Stdio, set_soft_limit
from .protocol import LARGEST_STACK, SIGABRT, SIGSYS, TRACE_BYTES, Job, RunFacts, Span, Task, copy, receive, send
from .server import Server
from .watch import Abandoned, Watch

_EXCERPT = 64 << 10
_BATCH_SECONDS, _BATCH_BYTES = 0.25, 32 << 20
_RULESETS_KEPT, _SCRIPTS_KEPT = 8, 64
_SMALLEST_STACK = 8 << 20
# Each thread reserves a whole stack, and the kernel refuses a single reservation larger than the machine.
_LARGEST_STACK = min(LARGEST_STACK, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))


def main() -> None:
    os.set_inheritable(int(sys.argv[1]), False)
    channel = _socket.socket(fileno=int(sys.argv[1]))
    settings, _ = receive(channel)
    sys.path += settings.packages
    try:
        confinement = Confinement(isolate=settings.isolate, own_namespace=settings.own_namespace)
        supervisor = Supervisor(channel, confinement, settings.scratch)
        send(channel, {"error": None})
        supervisor.serve()
    except EOFError, ConnectionError:
        pass
    except Exception as error:
        send(channel, {"error": str(error) or type(error).__name__})
    finally:
        _remove(settings.scratch)
    os._exit(0)


def _remove(scratch: str) -> None:
    if os.path.isdir(scratch):
        folders.empty(scratch)
        os.rmdir(scratch)


def _excerpt(size: int) -> Span:
    return max(0, size - _EXCERPT), min(size, _EXCERPT)


class Supervisor:
    def __init__(self, channel: _socket.socket, confinement: Confinement, scratch: str) -> None:
        self._channel, self._confinement, self._scratch = channel, confinement, scratch
        self._rulesets: dict[object, int | None] = {}
        self._launchers: dict[int | None, Launcher] = {}
        self._scripts: dict[str, int] = {}
        self._written = 0
        self._server: Server | None = None
        self._failures, self._report_failure = os.pipe2(os.O_CLOEXEC | os.O_NONBLOCK)
        os.mkdir(scratch)
        warm.prepare()

    def serve(self) -> None:
        while True:
            message, (self._inputs, self._outputs, *self._pipes) = receive(self._channel)
            self._job = Job(**vars(message))
            self._written = 0
            runs = self._run_job()
            for descriptor in (self._inputs, self._outputs, *self._pipes):
                os.close(descriptor)
            send(self._channel, {"error": None, "runs": runs})
            if self._server and not self._server.lasts_until_next_job():
                self._stop_server()

    def _run_job(self) -> list[dict[str, object]]:
        """Run the first tasks, at least one unless the deadline passes. The host hands out the rest again."""
        job, runs, started = self._job, [], time.monotonic()
        self._prepare()
        for facts in (made := self._runs()):
            runs.append(vars(facts))
            if job.until_failure and (facts.status or facts.exceeded):
                break
            if facts.ended - started > _BATCH_SECONDS or self._written > _BATCH_BYTES:
                break
            if job.deadline is not None and facts.ended >= job.deadline:
                break
        made.close()
        return runs

    def _runs(self) -> Generator[RunFacts]:
        tasks = self._job.tasks[::-1]
        try:
            if self._job.server:
                yield from self._served(tasks)
            while tasks:
                self._stop_server()
                yield self._run(tasks.pop())
        except Abandoned:
            self._stop_server()

    def _served(self, tasks: list[Task]) -> Generator[RunFacts]:
        """Takes from the end of `tasks` those that the server can run."""
        if not (server := self._server_for(tasks[-1])):
            return
        server.stay_on_one_core()
        try:
            while tasks and (ended := server.run(self._inputs, tasks[-1][1])):
                facts, printed, complained = ended
                facts.output = self._hand_back(server.stdout, (0, printed))
                facts.stderr = self._hand_back(server.stderr, _excerpt(complained))
                facts.trace = self._hand_back(server.trace, (0, TRACE_BYTES))
                facts.compiled, facts.files = True, []
                folders.empty(self._scratch)
                tasks.pop()
                yield facts
        finally:
            server.leave_the_core()

    def _server_for(self, task: Task) -> Server | None:
        job, (arguments, _, files) = self._job, task
        identity = job.server, job.digest, job.readable, job.memory, arguments
        if self._server and self._server.identity == identity:
            self._server.take_up(job)
            return self._server
        self._stop_server()
        self._server = Server(job, self._channel.fileno(), identity)
        for name, span in files:
            self._place(name, span)
        self._start(job.server, self._server.descriptors, arguments)
        return self._server if self._server.gets_ready() else None

    def _stop_server(self) -> None:
        if self._server:
            self._server.close()
            self._server = None
            folders.empty(self._scratch)

    def _prepare(self) -> None:
        job = self._job
        self._folder = job.folder or self._scratch
        os.chdir(self._folder)
        self._environment = job.environment | dict.fromkeys(("HOME", "TMPDIR"), self._folder)
        set_soft_limit(resource.RLIMIT_STACK, min(max(job.memory, _SMALLEST_STACK), _LARGEST_STACK))
        kernel.set_thread_stacks(resource.getrlimit(resource.RLIMIT_STACK)[0])
        self._ruleset = None if job.start == "exec" else self._shared_ruleset()
        if job.start == "spawn" and self._ruleset not in self._launchers:
            self._launchers[self._ruleset] = Launcher(self._confinement, self._ruleset)
        if job.start in ("warm", "compile"):
            if missing := tuple(name for name in job.preload if name not in sys.modules):
                warm.preload(missing)
            known = job.digest in self._scripts
            self._scripts[job.digest] = self._scripts.pop(job.digest) if known else kernel.memory_file()
            if len(self._scripts) > _SCRIPTS_KEPT:
                os.close(self._scripts.pop(next(iter(self._scripts))))

    def _shared_ruleset(self) -> int | None:
        # A rule names an inode, and the last path may be a build that was evicted and made again.
        key = (self._job.readable, self._folder, os.stat(self._job.readable[-1]).st_ino)
        known = key in self._rulesets
        ruleset = self._rulesets.pop(key) if known else self._confinement.ruleset(self._job.readable, self._folder)
        self._rulesets[key] = ruleset
        if len(self._rulesets) > _RULESETS_KEPT and (oldest := self._rulesets.pop(next(iter(self._rulesets)))):
            os.close(oldest)
            if launcher := self._launchers.pop(oldest, None):
                launcher.close()
        return ruleset

    def _run(self, task: Task) -> RunFacts:
        arguments, input, files = task
        stdin, stdout, stderr = kernel.memory_file(), kernel.memory_file(), kernel.memory_file()
        try:
            copy(self._inputs, input, stdin)
            os.lseek(stdin, 0, os.SEEK_SET)
            for name, span in files:
                self._place(name, span)
            reads, writes = self._pipes or (stdin, stdout)
            pid = self._start(self._job.command, (reads, writes, stderr), arguments)
            facts = Watch(self._job, self._channel.fileno(), stdout, stderr).follow(pid)
            self._complete(facts, stdout, stderr)
            return facts
        finally:
            for descriptor in (stdin, stdout, stderr):
                os.close(descriptor)
            if self._job.folder is None:
                folders.empty(self._scratch)

    def _place(self, name: str, span: Span) -> None:
        if "/" in name:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        if not name.endswith("/"):
            file = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
            copy(self._inputs, span, file)
            os.close(file)

    def _start(self, command: tuple[str, ...], stdio: Stdio, arguments: tuple[str, ...] = ()) -> int:
        job = self._job
        # The child inherits the limit; setting it afterwards would lose a race.
        set_soft_limit(resource.RLIMIT_FSIZE, max(job.output + 1, _BATCH_BYTES))
        if job.start == "spawn":
            pid = self._launchers[self._ruleset].spawn(command + arguments, self._environment, stdio)
        elif not (pid := os.fork()):
            self._become_program(command, arguments, stdio)
        set_soft_limit(resource.RLIMIT_FSIZE, resource.RLIM_INFINITY)
        return pid

    def _become_program(self, command: tuple[str, ...], arguments: tuple[str, ...], stdio: Stdio) -> None:
        job, status = self._job, 1
        try:
            self._confine_child(command + arguments, stdio)
            code = warm.load(job.command[-1], len(stdio))
            folder = job.command[-1].rpartition("/")[0] or self._folder
            if self._server:
                script_server.serve(code, arguments, folder)
            else:
                status = warm.run(code, arguments, folder) if job.start == "warm" else 0
        finally:
            os._exit(status)

    def _confine_child(self, command: tuple[str, ...], stdio: Stdio) -> None:
        """Returns only for a warm script, with its code in the descriptor after `stdio` and no other of ours open."""
        job = self._job
        try:
            for target, source in enumerate(stdio):
                os.dup2(source, target)
            if job.start == "exec":
                ruleset = self._confinement.ruleset((*job.readable, "/proc/self"), self._folder)
                self._confinement.enter_as_child(ruleset, links=job.folder is not None)
                kernel.prefer_fixed_addresses()
                os.execve(command[0], command, self._environment)
            self._confinement.enter_as_child(self._ruleset)
            os.dup2(self._scripts[job.digest], len(stdio))
        except BaseException as error:
            os.write(self._report_failure, str(error).encode(errors="replace")[:500] + b" ")
            raise
        kernel.close_from(len(stdio) + 1)

    def _complete(self, facts: RunFacts, stdout: int, stderr: int) -> None:
        job = self._job
        if facts.status:
            self._raise_failure_to_start()
        if facts.status == -SIGSYS and not self._confinement.scoped_signals:
            facts.status = -SIGABRT
        facts.compiled = job.start not in ("warm", "compile") or os.fstat(self._scripts[job.digest]).st_size > 0
        wanted = _EXCERPT if facts.exceeded == "output" else job.output
        facts.output = self._hand_back(stdout, (0, min(os.fstat(stdout).st_size, wanted)))
        facts.stderr = self._hand_back(stderr, _excerpt(os.fstat(stderr).st_size))
        facts.files, facts.trace = [], (0, 0)
        for name in job.keep:
            if (file := folders.open_kept(name)) is not None:
                facts.files.append((name, self._hand_back(file, (0, job.output))))
                os.close(file)

    def _raise_failure_to_start(self) -> None:
        try:
            raise OSError(os.read(self._failures, 4096).decode(errors="replace").strip())
        except BlockingIOError:
            return

    def _hand_back(self, source: int, span: Span) -> Span:
        offset = self._written
        self._written += copy(source, span, self._outputs)
        return offset, self._written - offset
