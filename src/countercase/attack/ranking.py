"""Ranking a pool of programs by what shared inputs show."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation
from countercase.attack.explorer import Explorer, first_count_for
from countercase.attack.feedback import Seen
from countercase.attack.lane import in_lanes
from countercase.attack.leads import Leads
from countercase.attack.likeness import Votes
from countercase.attack.matrix import FAILED, Disproof, Matrix, RunsOnCase, Split
from countercase.attack.schedule import SearchTurn
from countercase.attack.shrinking import Shrinker
from countercase.evidence.legs import Leg
from countercase.inputs.engine.engine import simplicity
from countercase.judging.results import Run
from countercase.problem.model import Program, Verdict, read_data
from countercase.progress import Progress, silent

_SEARCH_SHARE = 0.9
"""The rest of the budget shrinks the inputs that separate the winner from its rivals."""
_RUNS_PER_BATCH = 400
_UNLIKELY_VOTE = 0.4
_TELLING_VOTE = 0.25
"""Margins count in these. Two versions of one program do not outvote a third, which may be the one with the fix."""
_INPUTS_TO_CHECK = 8
_NOTICEABLE_SECONDS = 0.25
_CONTENDERS = 8
"""Large inputs are dear, so only the leaders run on them."""


@dataclass(frozen=True)
class Separator:
    rival: int
    input: bytes
    winner_output: bytes
    rival_output: bytes
    rival_failure: Verdict | None


@dataclass(frozen=True)
class Ranking:
    order: list[int]
    groups: list[list[int]]
    """Programs that no input told apart, best first."""
    votes: list[float]
    """For each group, how many independent programs it amounts to."""
    separators: list[Separator]
    matrix: Matrix


def rank(
    arena: Arena,
    programs: Sequence[Program],
    *,
    budget: float,
    seed: int = 0,
    progress: Progress = silent,
    head_count: Sequence[int] | None = None,
) -> Ranking:
    """The programs must be distinct.

    `head_count` asks for the baseline: it says how many copies each stands for, and the largest group simply wins.
    """
    pool = _Pool(arena, programs, progress)
    explorer = pool.explorer(seed)
    pool.build_for_search(explorer)
    began = time.monotonic()
    pool.search(explorer, began + budget * _SEARCH_SHARE)
    if not head_count:
        checking = time.monotonic()
        pool.check_leaders()
        began += time.monotonic() - checking
    groups = pool.groups()
    if head_count:
        groups.sort(key=lambda group: (-pool.samples_passed[group[0]], -sum(head_count[i] for i in group), min(group)))
        groups = list(map(sorted, groups))
    order = [index for group in groups for index in group] if head_count else pool.order()
    separators = pool.separators(order[0], [group[0] for group in groups[1:]], began + budget)
    return Ranking(order, groups, list(map(pool.votes.weight, groups)), separators, pool.matrix)


def try_samples(matrix: Matrix) -> list[int]:
    """How many samples each program passes. Those that fail one are disproved."""
    judge, samples = matrix.arena.judge, matrix.arena.problem.samples
    passed = [0] * len(matrix.programs)

    def judged(index: int) -> list[Run]:
        program = matrix.programs[index]
        if wrong := matrix.arena.rules.compile_error(program):
            passed[index] = -1
            if wrong.strength == "proven":
                matrix.disproofs[index] = Disproof(Verdict.CE, wrong.reason, None)
            return []
        for test in samples:
            ruling = judge.rule(test.input, test.answer, judge.run(program, test.input))
            run, fails = ruling.run, ruling.verdict != Verdict.AC and ruling.certain
            if fails and index not in matrix.disproofs:
                found = matrix.put_on_trial(index, read_data(test.input), f"it fails {test.name}: ")
                run, fails = found.run, found.proven_wrong or bool(found.run.failure)
            matrix.longest[index] = max(matrix.longest[index], run.time)
            passed[index] += not fails
            if run.failure == Verdict.TLE:
                break
        return []

    matrix.for_each(range(len(matrix.programs)), judged)
    return passed


class _Pool:
    def __init__(self, arena: Arena, programs: Sequence[Program], progress: Progress) -> None:
        self.matrix, self.votes, self._progress = Matrix(arena, programs), Votes(programs), progress
        progress(f"Running {len(programs)} programs on the samples")
        self.samples_passed = try_samples(self.matrix)
        best = max(self.samples_passed)
        self._entrants = [index for index, passed in enumerate(self.samples_passed) if passed == best]
        self._usual = max(self.matrix.longest[index] for index in self._entrants)
        self._lanes, self._undefined = arena.judge.runner.jobs, set[int]()

    def explorer(self, seed: int) -> Explorer:
        matrix, entrants = self.matrix, self._entrants
        typical = sum(matrix.longest[index] for index in entrants) / len(entrants)
        size = max(2, min(first_count_for(typical), _RUNS_PER_BATCH // len(entrants)))
        explorer = Explorer(matrix.arena, [matrix.programs[index] for index in entrants[:8]], seed, size)
        samples = matrix.arena.problem.samples
        explorer.learn(None, [Seen(Case(read_data(test.input)), test.answer) for test in samples])
        return explorer

    def build_for_search(self, explorer: Explorer) -> None:
        """Like the first builds, these do not count against the budget."""
        if len(self._standing()) > 1 and len(self.matrix.programs) <= _CONTENDERS:
            self._progress("Building for the search")
            self.matrix.fast.open(is_timed=True)
        if len(self._standing()) > 1 and self._lanes > 1:
            explorer.draw_in_workers()

    def search(self, explorer: Explorer, deadline: float) -> None:
        matrix, contenders = self.matrix, self._contenders()

        def next_turn() -> SearchTurn | None:
            return explorer.schedule.next_turn() if time.monotonic() < deadline and len(self._standing()) > 1 else None

        def play(turn: SearchTurn) -> tuple[SearchTurn, list[RunsOnCase], float]:
            began, patient = time.monotonic(), turn.strategy.patient
            # A program that crashes elsewhere is still a witness to what the answer is here.
            members = contenders if patient else self._entrants
            rows = matrix.run(explorer.draw(turn, deadline), members, deadline, patient=patient, usual=self._usual)
            return turn, rows, time.monotonic() - began

        for turn, rows, seconds in in_lanes(self._lanes, next_turn, play):
            began = time.monotonic()
            explorer.learn(turn, list(map(matrix.record, rows)), seconds + time.monotonic() - began)
            self._progress(f"{matrix.inputs:,} inputs tried; {len(self._standing())} programs stand")
            if len(self._standing()) <= 1:
                break
            if doubted := self._slow_leaders():
                matrix.for_each(doubted[: self._lanes], lambda index: matrix.settle_slow(index, deadline))
            contenders = self._contenders()
        # Time is left over where the inputs ran out.
        if time.monotonic() < deadline and len(self._standing()) > 1:
            slow = [index for index in self._standing() if index in matrix.slow_on and index not in matrix.timed_out]
            matrix.for_each(slow, lambda index: matrix.settle_slow(index, deadline))

    def _standing(self) -> list[int]:
        return [index for index in self._entrants if index not in self.matrix.disproofs]

    def _contenders(self) -> list[int]:
        return [index for index in self.order() if index in self._standing()][:_CONTENDERS]

    def _slow_leaders(self) -> list[int]:
        """Slow programs that agreement prefers to every quick one: only they are worth a full time limit."""
        slow = [index for index in self._standing() if index in self.matrix.slow_on]
        if not slow:
            return []
        support = self._support()
        best_quick = max((support[index] for index in self._standing() if index not in slow), default=None)
        untimed = [index for index in slow if index not in self.matrix.timed_out]
        return [index for index in untimed if best_quick is None or support[index] > best_quick]

    def _support(self) -> list[tuple[int, int]]:
        """For each program, its worst margin in any split, then the sum of the votes against it."""
        worst, against = [0] * len(self.matrix.programs), [0] * len(self.matrix.programs)
        contested: set[int] = set()
        for split in self.matrix.examples:
            sides = _sides(split)
            weights = {answer: 0.0 if answer == FAILED else self.votes.weight(side) for answer, side in sides.items()}
            weights |= {
                answer: weights[answer] * _UNLIKELY_VOTE for answer in sides if answer in self.matrix.unlikely[split]
            }
            for answer, side in sides.items():
                rival = max(weight for other, weight in weights.items() if other != answer)
                margin = int((weights[answer] - rival) / _TELLING_VOTE)
                for index in side:
                    worst[index] = min(worst[index], margin) if index in contested else margin
                    against[index] += max(0, -margin)
                contested.update(side)
        return [(margin, -votes) for margin, votes in zip(worst, against, strict=True)]

    def _evidence(self) -> list[tuple[object, ...]]:
        """For each program, what the runs say for it."""
        matrix = self.matrix
        return [
            (self.samples_passed[index], index not in matrix.disproofs, index not in matrix.slow_on, support)
            for index, support in enumerate(self._support())
        ]

    def check_leaders(self) -> None:
        """Where the runs leave a tie, a checked build of one leader after another looks for undefined behaviour."""
        matrix, evidence, order = self.matrix, self._evidence(), self._contenders()
        cases = sorted(matrix.examples.values(), key=lambda case: simplicity(case.data))[:_INPUTS_TO_CHECK]
        cases += filter(None, [matrix.largest])
        tied = [index for index in order if evidence[index] == evidence[order[0]]]
        for index in tied if len(tied) > 1 and cases else ():
            self._progress(f"Checking {matrix.programs[index].name} for undefined behaviour")
            if not Leads(matrix.arena, matrix.programs[index]).is_undefined_on(cases):
                return
            self._undefined.add(index)

    def order(self) -> list[int]:
        matrix, evidence = self.matrix, self._evidence()
        noticeable = _NOTICEABLE_SECONDS + 2 * min(
            matrix.longest[index] for index in self._standing() or self._entrants
        )

        def merit(index: int) -> tuple[object, ...]:
            slowness = int(matrix.longest[index] / noticeable)
            # With nothing else to go on, the longer program has more often thought of the special case.
            return evidence[index], index not in self._undefined, -slowness, len(matrix.programs[index].source)

        return sorted(range(len(matrix.programs)), key=merit, reverse=True)

    def groups(self) -> list[list[int]]:
        groups: list[list[int]] = []
        for index in self.order():
            home = next((group for group in groups if not self._told_apart(group[0], index)), None)
            if home:
                home.append(index)
            else:
                groups.append([index])
        return groups

    def _told_apart(self, a: int, b: int) -> bool:
        disproofs, outside = self.matrix.disproofs, a not in self._entrants or b not in self._entrants
        return outside or (a in disproofs) != (b in disproofs) or bool(self._splits_between(a, b))

    def _splits_between(self, a: int, b: int) -> list[Split]:
        return [split for split in self.matrix.examples if split[a] != split[b] and None not in (split[a], split[b])]

    def separators(self, winner: int, rivals: list[int], deadline: float) -> list[Separator]:
        found = []
        for position, rival in enumerate(rivals):
            cases = [self.matrix.examples[split] for split in self._splits_between(winner, rival)]
            if cases:
                share = time.monotonic() + (deadline - time.monotonic()) / (len(rivals) - position)
                found.append(self._separator(winner, rival, min(cases, key=lambda c: simplicity(c.data)), share))
        return found

    def _separator(self, winner: int, rival: int, case: Case, deadline: float) -> Separator:
        judge, programs = self.matrix.arena.lenient_judge, self.matrix.programs
        differs = Leg("weak", "the two differ")

        def observe(cases: Sequence[Case], until: float | None) -> list[Observation]:
            ours, theirs = (
                judge.run_many(programs[i], [c.data for c in cases], deadline=until) for i in (winner, rival)
            )
            return [
                Observation.of(
                    one,
                    b,
                    None
                    if a.failure or (not b.failure and self.matrix.agree(one.data, a.output, b.output))
                    else differs,
                )
                for one, a, b in zip(cases, ours, theirs, strict=False)
            ]

        start = Observation.of(case, Run(None, b""), differs)
        data = Shrinker(self.matrix.arena, start, observe, deadline, lambda _: None).shrink().observation.case.data
        ours, theirs = judge.run(programs[winner], data), judge.run(programs[rival], data)
        return Separator(rival, data, read_data(ours.output), read_data(theirs.output), theirs.failure)


def _sides(split: Split) -> dict[int, list[int]]:
    sides: dict[int, list[int]] = {}
    for index, answer in enumerate(split):
        if answer is not None:
            sides.setdefault(answer, []).append(index)
    return sides
