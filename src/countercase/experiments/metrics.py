"""The metrics. Each is a ratio of two sums over items, so any set of problems has a value."""

from dataclasses import dataclass

from countercase.experiments.records import Counts


@dataclass(frozen=True)
class Metric:
    title: str
    meaning: str
    is_share: bool = True
    more_is_better: bool = True


METRICS = {
    "hack_rate": Metric("Hack rate", "Wrong programs that fail on the method's input, which the validator accepts."),
    "unvalidated_hack_rate": Metric(
        "Hack rate, not validated", "The same on problems without a validator, where an input may be illegal."
    ),
    "proven_hack_rate": Metric("Hacked and called broken", "Wrong programs that were hacked with the status broken."),
    "inputs_written": Metric("Inputs written", "Wrong programs that got an input, where no hack can be judged here."),
    "pass@1": Metric("Pass@1", "Answers that pass every hidden test, or are labelled accepted."),
    "pass_rate": Metric("Pass rate", "The mean share of hidden tests that an answer passes."),
    "best@k": Metric("Best@k", "Items with a correct program among those given or written."),
    "random_pass@1": Metric("Random pick", "Pass@1 of a random program of the pool that passes the samples."),
    "minority_pass@1": Metric("Pass@1, correct minority", "Pass@1 where fewer than half of those are correct."),
    "contest_score": Metric("Contest score", "The expected score under the cap on submissions.", is_share=False),
    "verdict_accuracy": Metric("Verdict accuracy", "Verdicts that are right about AC against not AC."),
    "ac_precision": Metric("Precision of AC", "Programs called AC that are accepted."),
    "ac_recall": Metric("Recall of AC", "Accepted programs that are called AC."),
    "pseudo_correct_recall": Metric(
        "Pseudo-correct recall", "Programs that pass the public tests, fail hidden ones, and are caught."
    ),
    "false_kills": Metric("False kills", "Correct programs called broken without a real hack.", more_is_better=False),
    "false_suspicions": Metric(
        "False suspicions", "Correct programs called suspect without a real hack.", more_is_better=False
    ),
    "false_claims": Metric("False claims", "Findings called broken that are not real hacks.", more_is_better=False),
    "overturned": Metric("Overturned", "Accepted programs that a legal input really breaks."),
    "undecided": Metric(
        "Undecided", "Items left out of hack figures: the accepted programs fail or disagree.", more_is_better=False
    ),
    "label_validity": Metric("Label validity", "The method's tests that are legal and expect the right output."),
    "tokens": Metric("Tokens", "Prompt and reply tokens for an item.", is_share=False, more_is_better=False),
    "calls": Metric("Model calls", "Replies for an item.", is_share=False, more_is_better=False),
    "seconds": Metric("Seconds", "The method's wall time for an item.", is_share=False, more_is_better=False),
}


def counted(values: dict[str, float | None]) -> Counts:
    """One observation of each metric. None where the item says nothing about it."""
    return {name: (float(value), 1.0) for name, value in values.items() if value is not None}


def share(flags: list[bool]) -> tuple[float, float]:
    return sum(flags), len(flags)
