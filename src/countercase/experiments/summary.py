"""A run's figures, read back from its folder."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from countercase.experiments.folder import RunFolder
from countercase.experiments.metrics import METRICS
from countercase.experiments.records import Failure
from countercase.experiments.scores import Score, score

_LISTED_FAILURES = 20


@dataclass(frozen=True)
class BenchResult:
    run: Path
    data: str
    task: str
    finished: bool
    records: dict[str, int]
    """Finished items, by method."""
    errors: dict[str, int]
    """Items that could not be run, by method. They are in no score."""
    bad_rows: int
    passed_over: dict[str, int]
    failures: list[Failure]
    """The first errors and bad rows. The run's `errors.jsonl` has them all."""
    scores: list[Score]
    comparisons: list[Score]
    command: str = "bench"

    @property
    def headline(self) -> str | None:
        """The metric that says most about this run."""
        measured = {score.metric for score in self.scores}
        return next((name for name in METRICS if name in measured), None)

    @property
    def headline_comparisons(self) -> list[Score]:
        return [score for score in self.comparisons if score.metric == self.headline]


def summarise(folder: RunFolder) -> BenchResult:
    header = folder.header()
    methods = list(header.settings.methods)
    records = Counter(record.method for record in folder.records())
    errors = Counter(failure.method for failure in folder.failures())
    return BenchResult(
        folder.path,
        header.data,
        header.settings.task,
        header.finished,
        {method: records[method] for method in methods},
        {method: errors[method] for method in methods},
        errors[None],
        header.passed_over,
        list(islice(folder.failures(), _LISTED_FAILURES)),
        *score(folder.records(), methods),
    )
