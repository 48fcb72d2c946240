"""Wording that every form of the report shares."""

from logistic_conformance.reports.model import Result

LOG_LINES = 6


def printable(text: str) -> str:
    """Control characters written out, so that no terminal or file acts on them."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def counted_as(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def headline(result: Result) -> str:
    standing = result.level if result.counted else f"{result.level}, not counted"
    about = f": {result.about}" if result.about else ""
    return f"{result.outcome.upper()} {result.clause} ({standing}){about}"


def details(result: Result, looks_like: str = "") -> list[str]:
    labelled = {
        "Call": result.call,
        "Looks like": looks_like,
        "Known": result.known,
        "Again": result.replay,
    }
    lines = result.message.splitlines()
    lines += [f"Log: {line}" for line in result.log.splitlines()[-LOG_LINES:]]
    lines += [f"{label}: {' '.join(text.splitlines())}" for label, text in labelled.items() if text]
    return [printable(line) for line in lines]


def describe(result: Result, looks_like: str = "") -> str:
    return "\n  ".join([headline(result), *details(result, looks_like)])
