"""What a run did, and what the judge makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from countercase.problem.model import Data, Verdict


@dataclass(frozen=True, slots=True)
class Run:
    """One program on one input, before its output is compared with anything."""

    failure: Verdict | None
    """TLE, RE, MLE or CE; WA for too much output or an interactor's rejection; None when it ended normally."""
    output: Data
    """A path only for a large output; the file lasts as long as this object."""
    stderr: str = ""
    """The end of standard error, or the compiler's message."""
    detail: str = ""
    """One line on the failure, such as `killed by SIGSEGV`."""
    time: float = 0.0
    """CPU seconds."""
    memory: float = 0.0
    """Peak MiB."""
    exit_status: int = 0
    """Negative for a signal."""
    files: Mapping[str, Data] = field(default_factory=dict, repr=False, compare=False)
    """Those of the files that the caller asked to keep which the program left."""
    ended: float = field(default=0.0, repr=False, compare=False)
    """When it ended, by `time.monotonic`."""
    thread_crashed: bool = field(default=False, repr=False)
    """Whether an uncaught exception ended a thread or a child process, which leaves the exit status at 0."""
    trace: bytes = field(default=b"", repr=False, compare=False)
    """What happened inside the program, if a server made the run. Such a run carries no verdict."""


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Verdict
    run: Run
    message: str = ""
    """Why it is not AC: the first differing token, the checker's words, or the run's `detail`."""
    certain: bool = True
    """False where no checker decides: for a WA outside the output's determined parts, and an AC with no answer."""
    score: float | None = None
    """The share of the test's points, from 0 to 1, when a checker gives one."""
    points: float | None = None
    """The test's points on the problem's own scale, when a checker gives those instead."""
    doubt: str = ""
    """Why an uncertain WA may be a right output, as a clause for the user. Empty if the part is known to be free."""
