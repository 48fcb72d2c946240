"""Starting the implementation that the options name."""

import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager

from logistic_conformance.adapters import R_SCRIPTS, adapt
from logistic_conformance.errors import UsageError
from logistic_conformance.judging.session import Channel, Session
from logistic_conformance.protocol.local import Local
from logistic_conformance.protocol.remote import Remote, python_command
from logistic_conformance.running.options import Options


def channel(options: Options, implementation: object = None) -> Channel:
    """A Python object is called in this process; anything with a name gets its own."""
    if implementation is not None:
        return Local(adapt(implementation))
    try:
        words = shlex.split(options.command or "")
    except ValueError as error:
        raise UsageError(f"cannot read the command: {error}") from None
    if not (words or options.target):
        raise UsageError("name an implementation: a TARGET, or a --command")
    if options.target in R_SCRIPTS:
        words = ["Rscript", str(R_SCRIPTS[options.target])]
    return Remote(words or python_command(options.name), options.timeout, options.name)


@contextmanager
def connect(options: Options, implementation: object = None) -> Iterator[Session]:
    with closing(channel(options, implementation)) as opened:
        session = Session(opened, options.seed, options.accuracy)
        session.probe()
        yield session
