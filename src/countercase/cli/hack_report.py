"""A hack's result on the terminal."""

import shlex
import sys
from typing import TYPE_CHECKING

from countercase.cli.blocks import excerpt, print_block, print_lines, print_notes
from countercase.cli.shell import printable

if TYPE_CHECKING:
    from rich.console import Console

    from countercase.commands.hack import HackResult
    from countercase.commands.hack_package import PackageHackResult

_LINES_OF_READING = 12
_LINES_AT_EACH_END = 8
_COLOURS = {"broken": "red", "suspect": "yellow", "survived": "green"}


def render(console: Console, result: HackResult) -> None:
    verdict = "" if result.status == "survived" else f" ({result.verdict})"
    console.print(f"{result.status.upper()}{verdict}", style=f"bold {_COLOURS[result.status]}", end="")
    effort = f"{result.runs:,} input{'s' * (result.runs != 1)} in {result.seconds:.1f} s"
    console.print(printable(f"  {result.candidate}, after {effort}\n"), soft_wrap=True)
    if result.input is not None:
        print_block(console, "Input" if result.dialogue is None else "Hidden input", result.input)
        if result.expected is not None:
            print_block(console, "Expected", result.expected)
        if result.dialogue is None:
            print_block(console, "Actual", result.actual or b"")
        else:
            _print_dialogue(console, result.dialogue)
        console.print()
    console.print(printable(result.diagnosis), soft_wrap=True)
    if result.legal and result.wrong:
        console.print()
        for claim, leg in (("The input {} legal", result.legal), ("The run {} wrong", result.wrong)):
            proven = leg.strength == "proven"
            console.print(claim.format("is" if proven else "may be"), style="green" if proven else "yellow", end="")
            reason = "as above" if leg.reason in result.diagnosis else leg.reason
            replayed = ", and again in a fresh process" if proven and leg is result.wrong else ""
            settle = f"\n  To settle it, {leg.remedy}." if leg.remedy else ""
            console.print(printable(f": {reason}{replayed}{settle}"), soft_wrap=True)
        console.print(printable(f"\nReproduce: {_reproduction(result)}"), soft_wrap=True)
    elif result.tried:
        print_notes(console, ["Tried: " + ", ".join(f"{name} {count:,}" for name, count in result.tried.items())])
    _print_reading(console, result)
    print_notes(console, [*result.notes, *([f"Saved as {result.saved}"] if result.saved else [])])


def _print_dialogue(console: Console, dialogue: bytes) -> None:
    """It goes wrong at its end."""
    lines = dialogue.splitlines()
    count, left_out = sum(line.startswith(b"program") for line in lines), len(lines) - 2 * _LINES_AT_EACH_END
    if left_out > 1:
        lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END] = [b"... %d more lines" % left_out]
    print_block(console, f"Dialogue, with {count:,} line{'s' * (count != 1)} from the program", b"\n".join(lines))


def _print_reading(console: Console, result: HackResult) -> None:
    lines = result.reading[:_LINES_OF_READING]
    if len(result.reading) > len(lines):
        lines.append("... and more, which `countercase spec` prints")
    unsaid = [sentence for sentence in result.open if not (result.legal and sentence in result.legal.reason)]
    for title, shown in (("The input was read as", lines), ("Not checked", unsaid)):
        if shown:
            console.print(f"\n{title}", style="bold")
            print_lines(console, (f"  {line}" for line in shown))


def _reproduction(result: HackResult) -> str:
    words, skip = ["countercase"], False
    for word in sys.argv[1:]:
        if not skip and word.partition("=")[0] not in ("--input", "--save"):
            words.append(word)
        skip = word == "--input"
    command, data = shlex.join(words), result.input or b""
    if result.saved or result.kept:
        return f"{command} --input {shlex.quote(str(result.saved or result.kept))}"
    escaped = data.decode(errors="replace").replace("\\", "\\\\").replace("\n", "\\n")
    return f"printf %b {shlex.quote(escaped)} | {command} --input -"


def render_package(console: Console, result: PackageHackResult) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(Column("Submission", overflow="fold"), "Promised", "Tests", "Hack", "Input", box=None)
    for one in result.submissions:
        hacked = one.result
        status = Text("skipped") if not hacked else Text(hacked.status, _COLOURS[hacked.status])
        if hacked and hacked.status != "survived":
            status.append(f" ({hacked.verdict})")
        shown = excerpt(hacked.input, 2)[:60] if hacked and hacked.input else ""
        table.add_row(
            Text(printable(one.name.removeprefix("submissions/"))),
            "/".join(sorted(one.promised)),
            one.official or "",
            status,
            Text(shown),
        )
    console.print(table)
    missed = [one.result for one in result.submissions if one.missed and one.result]
    console.print(f"\nThe official tests miss {len(missed)} of the failures found.", style="bold")
    for hacked in missed:
        console.print(printable(f"\n{hacked.candidate}: {hacked.diagnosis}"), soft_wrap=True)
        print_block(console, "Input", hacked.input or b"")
        print_notes(console, [f"Saved as {hacked.saved}"] if hacked.saved else [])
    for one in result.submissions:
        if one.official == "AC" and one.result and one.result.status == "suspect":
            console.print(printable(f"\nSuspect, {one.name}: {one.result.diagnosis}"), soft_wrap=True)
    own_notes = [one.skipped for one in result.submissions if one.skipped]
    own_notes += [note for one in result.submissions if one.result for note in one.result.notes]
    print_notes(console, dict.fromkeys([*result.notes, *own_notes]))
