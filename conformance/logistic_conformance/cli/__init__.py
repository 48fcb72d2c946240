"""The `logistic-conformance` command. Each subcommand imports what it needs only when it runs."""

import io
import sys
from typing import Any

import click

from logistic_conformance.cli.explain import explain, list_clauses
from logistic_conformance.cli.faults import faults
from logistic_conformance.cli.protocol import export, schema, smoke
from logistic_conformance.cli.run import run
from logistic_conformance.cli.saved import compare, report
from logistic_conformance.errors import UsageError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            from logistic_conformance.reports.text import printable

            click.echo(f"logistic-conformance: {printable(str(error))}", err=True)
        except KeyboardInterrupt:
            click.echo("logistic-conformance: interrupted", err=True)
        raise SystemExit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="logistic-conformance")
def main() -> None:
    """Check an implementation of Bayesian logistic or logit regression against its rules."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every encoding of a terminal or a pipe has τ.
        sys.stdout.reconfigure(errors="backslashreplace")


main.add_command(run)
main.add_command(faults)
main.add_command(report)
main.add_command(compare)
main.add_command(list_clauses)
main.add_command(explain)
main.add_command(smoke)
main.add_command(export)
main.add_command(schema)
