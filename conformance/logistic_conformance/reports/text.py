"""Wording that every form of the report shares."""

from logistic_conformance.reports.model import Result

LOG_LINES = 6
LONGEST_LINE, LONGEST_MESSAGE = 500, 4000


def printable(text: str) -> str:
    """Control characters written out, so that no terminal or file acts on them."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def one_line(text: str, most: int = LONGEST_LINE) -> str:
    """Text that cannot pass for a line of the report's own."""
    return clipped(printable(text[: most + 1]).replace("\n", r"\n"), most)


def counted_as(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def headline(result: Result) -> str:
    standing = result.level if result.counted else f"{result.level}, not counted"
    about = f": {result.about}" if result.about else ""
    return one_line(f"{result.outcome.upper()} {result.clause} ({standing}){about}")


def log_tail(result: Result) -> list[str]:
    return [one_line(line) for line in result.log.splitlines()[-LOG_LINES:]]


def details(result: Result, looks_like: str = "") -> list[str]:
    labelled = {
        "Call": result.call,
        "Looks like": looks_like,
        "Known": result.known,
        "Again": result.replay,
    }
    lines = clipped(result.message, LONGEST_MESSAGE).splitlines()
    lines += [f"Log: {line}" for line in log_tail(result)]
    lines += [f"{label}: {' '.join(text.splitlines())}" for label, text in labelled.items() if text]
    return [printable(line) for line in lines]


def describe(result: Result, looks_like: str = "") -> str:
    return "\n  ".join([headline(result), *details(result, looks_like)])
