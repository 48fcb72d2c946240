"""The options that name an implementation, for every subcommand that starts one."""

from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., None]
ACCURACY = click.Choice(["exact", "approximate", "sampling", "point"])


def implementation_options(command: Command) -> Command:
    options = [
        click.argument("target", required=False),
        click.option("--command", metavar="COMMAND", help="A program that speaks the protocol."),
        click.option("--accuracy", type=ACCURACY, help="[default: what the adapter declares]"),
        click.option("--timeout", type=float, help="Seconds to wait for an answer. [default: 300]"),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Those that were typed, so that the others can come from `pyproject.toml`."""
    return {name: value for name, value in options.items() if value is not None and value != ()}
