"""The user's list of known failures, and the gate that it makes."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal, Self

import tomlkit
from pydantic import BaseModel, ConfigDict, StringConstraints

from logistic_conformance.clauses import CLAUSES
from logistic_conformance.errors import UsageError, did_you_mean
from logistic_conformance.files import read_toml, validated, write_whole
from logistic_conformance.reports.model import Diagnosis, Result
from logistic_conformance.reports.text import printable
from logistic_conformance.running.catalogue import all_rules, rule_ids

Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Table = Literal["failures", "undecided"]
TABLES: tuple[Table, ...] = ("failures", "undecided")
NEW_FILE = """\
# What logistic-conformance is known to find, by rule. The reasons are yours to edit.
format = 1
capabilities = []
"""


class Baseline(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    capabilities: list[str] = []
    failures: dict[str, Reason] = {}
    undecided: dict[str, Reason] = {}
    """Rules that end in an error or are inconclusive."""

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.exists():
            raise UsageError(f"there is no baseline {path}; `--update-baseline` writes one")
        return validated(cls, read_toml(path).unwrap(), path)

    def reason(self, rule: str) -> str | None:
        return self.failures.get(rule) or self.undecided.get(rule)

    def objection(self, result: Result) -> str | None:
        """Why this result turns the gate red, if it does."""
        table = _table_for(result)
        if table and result.rule in getattr(self, table):
            return None
        if self.reason(result.rule):
            listed = "failures" if result.rule in self.failures else "undecided"
            return f"{result.rule} is listed under [{listed}], and its outcome is {result.outcome}"
        return f"{result.rule}: new {result.outcome}" if table and result.counted else None

    def outdated(self, capabilities: Collection[str]) -> list[str]:
        """What is wrong whichever rules run: ids that do not exist, and capabilities now gone."""
        ids = rule_ids(all_rules())
        unknown = [id for id in self.failures | self.undecided if id not in ids]
        gone = [name for name in self.capabilities if name not in capabilities]
        return [
            *(f"there is no rule {id!r}{_hint(id, ids)}" for id in unknown),
            *(f"the capability {name!r} has gone" for name in gone),
        ]


def update(
    path: Path,
    results: list[Result],
    diagnoses: list[Diagnosis],
    capabilities: Collection[str],
    *,
    complete: bool,
) -> None:
    """Edit the file to match these results. Reasons, comments and rules not run stay."""
    document = read_toml(path) if path.exists() else tomlkit.parse(NEW_FILE)
    old = validated(Baseline, document.unwrap(), path)
    kept = set() if complete else set(old.capabilities)
    document.setdefault("format", old.format)
    if set(old.capabilities) != kept | set(capabilities):
        document["capabilities"] = tomlkit.item(sorted(kept | set(capabilities))).multiline(True)
    mistakes = {diagnosis.name: diagnosis.mistake for diagnosis in diagnoses}
    ran, existing = {result.rule: result for result in results}, set(rule_ids(all_rules()))
    for table in TABLES:
        for id in getattr(old, table):
            if _table_for(ran[id]) != table if id in ran else complete and id not in existing:
                del document[table][id]
        for id, result in ran.items():
            is_wanted = _table_for(result) == table and (result.counted or old.reason(id))
            if is_wanted and id not in getattr(old, table):
                found = mistakes.get(result.diagnosis or "") or result.message.partition("\n")[0]
                document.setdefault(table, tomlkit.table())[id] = old.reason(id) or printable(found)
    write_whole(path, document.as_string())


def _table_for(result: Result) -> Table | None:
    if not result.is_problem:
        return None
    return "failures" if result.outcome == "fail" else "undecided"


def _hint(id: str, ids: list[str]) -> str:
    of_clause = rule_ids([rule for rule in all_rules() if rule.clause is CLAUSES.get(id)])
    if of_clause:
        return f"; that is a clause, and its rules are {', '.join(of_clause)}"
    return did_you_mean(id, ids)
