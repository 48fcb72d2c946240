"""The report in a terminal: the clauses, what went wrong, and the verdict last."""

from collections import Counter
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from logistic_conformance.clauses import CHAPTERS, CLAUSES
from logistic_conformance.reports.model import OUTCOMES, Outcome, Report, Result, worst
from logistic_conformance.reports.text import counted_as, details, headline, printable

STYLES: dict[Outcome, str] = {
    "pass": "green",
    "fail": "bold red",
    "error": "bold magenta",
    "inconclusive": "yellow",
    "unsupported": "dim",
}
GATE_PROBLEMS_SHOWN = 20


class Terminal:
    def __init__(self) -> None:
        self.console = Console(markup=False, highlight=False, emoji=False)

    def line(self, text: str = "", style: str = "") -> None:
        # Left for the terminal to wrap, so that a command can be copied whole.
        self.console.print(printable(text), style=style, soft_wrap=True)

    def paragraph(self, label: str, words: Iterable[str]) -> None:
        if listed := ", ".join(words):
            self.console.print(printable(f"{label}: {listed}"))

    def show(self, report: Report) -> None:
        self._clauses(report)
        self._problems(report)
        self._coverage(report)
        self._verdict(report)

    def _clauses(self, report: Report) -> None:
        for chapter in CHAPTERS:
            table = Table("outcome", f"chapter {chapter}", "level", "rules", box=None)
            for id, results in report.by_clause().items():
                outcome = worst(results)
                if results[0].chapter == chapter and outcome != "unsupported":
                    style = STYLES[outcome] if results[0].counted else "dim"
                    counts = Counter(result.outcome for result in results)
                    tally = ", ".join(f"{counts[name]} {name}" for name in OUTCOMES if counts[name])
                    table.add_row(Text(outcome, style), id, results[0].level, tally)
            if table.row_count:
                self.console.print(table)
                self.line()

    def _problems(self, report: Report) -> None:
        """One failure in full for each diagnosis, and for each clause that has none."""
        problems = [r for r in report.results if r.is_problem and not r.known]
        diagnoses = {diagnosis.name: diagnosis for diagnosis in report.diagnoses}
        groups: dict[tuple[str, ...], list[Result]] = {}
        for result in sorted(problems, key=lambda r: (not r.counted, OUTCOMES.index(r.outcome))):
            key = (result.diagnosis,) if result.diagnosis else (result.clause, result.outcome)
            groups.setdefault(key, []).append(result)
        for results in groups.values():
            diagnosis = diagnoses.get(results[0].diagnosis or "")
            at_root = (r for r in results if diagnosis and r.clause == diagnosis.clause)
            first = next(at_root, results[0])
            self.line(headline(first), STYLES[first.outcome] if first.counted else "yellow")
            for line in details(first, diagnosis.mistake if diagnosis else ""):
                self.line(f"  {line}")
            if others := [result for result in results if result is not first]:
                clauses = len({result.clause for result in others})
                self.line(
                    f"  The same mistake accounts for {counted_as(len(others), 'more failure')}, "
                    f"in {counted_as(clauses, 'clause')}."
                    if diagnosis
                    else f"  Likewise: {', '.join(result.rule for result in others)}"
                )
            self.line()

    def _coverage(self, report: Report) -> None:
        for note in dict.fromkeys(note for result in report.results for note in result.notes):
            self.line(note)
        self.paragraph("Chapters not covered", (c for c in CHAPTERS if c not in report.chapters))
        untested = [id for id in report.untested if CLAUSES[id].chapter in report.chapters]
        if report.not_run:
            self.line(
                f"A partial run: {counted_as(report.not_run, 'rule')} did not run, "
                f"and {counted_as(len(report.untested), 'clause')} went untested."
            )
        else:
            self.paragraph("Clauses left untested", untested)

    def _verdict(self, report: Report) -> None:
        subject = report.implementation
        name = f"{subject.name} {subject.version}".strip()
        self.line(
            f"{name}: accuracy class {subject.accuracy}, seed {report.seed}, "
            f"{counted_as(report.fits, 'fit')} ({report.refused} refused), {report.seconds:.1f} s"
        )
        style = {"conforms": "bold green", "fails": "bold red"}.get(report.verdict, "bold yellow")
        self.line(f"{report.verdict.upper()}: {report.reason}.", style)
        if gate := report.gate:
            known = counted_as(sum(bool(r.known) for r in report.results), "known failure")
            colour = "red" if gate.problems else "green"
            self.line(f"GATE {colour.upper()} against {gate.baseline}: {known}.", f"bold {colour}")
            for problem in gate.problems[:GATE_PROBLEMS_SHOWN]:
                self.line(f"  {problem}")
            if more := len(gate.problems[GATE_PROBLEMS_SHOWN:]):
                self.line(f"  and {more} more")
