"""One implementation for the length of a run: what it claims, and what it has answered."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from logistic_conformance import capabilities
from logistic_conformance.errors import Broken, ProtocolError, UsageError, did_you_mean
from logistic_conformance.judging.estimates import Estimates
from logistic_conformance.protocol.messages import Accuracy, Answer
from logistic_conformance.protocol.remote import HELLO
from logistic_fixtures.call import Call
from logistic_fixtures.cases import Cases

Request = dict[str, Any]
CRASHES_BEFORE_DOUBT = 5


class Channel(Protocol):
    log: str

    def ask(self, request: Mapping[str, Any]) -> Answer: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Reply:
    answer: Answer
    log: str

    @cached_property
    def estimates(self) -> Estimates:
        assert self.answer.fit is not None
        return Estimates.read(self.answer.fit)

    def gist(self) -> dict[str, Any]:
        """The answer as a little plain data, with draws and marginals left out."""
        if self.answer.fit is None:
            return self.answer.model_dump(exclude={"id"}, exclude_none=True)
        fit = self.estimates
        return {"table": fit.table, "noise": fit.noise, "changed": fit.changed or []}


def fit_request(call: Call) -> Request:
    return {"op": "fit", "call": call.keywords} | (
        {"holding": call.holding} if call.holding else {}
    )


def function_request(function: str, arguments: dict[str, Any]) -> Request:
    return {"op": "evaluate", "function": function, "arguments": arguments}


class Session:
    def __init__(self, channel: Channel, seed: int = 0, accuracy: Accuracy | None = None) -> None:
        self.channel = channel
        self.cases = Cases(seed)
        self.findings: dict[str, Any] = {}
        """What rules have worked out and others will need, as plain data."""
        self._counts = Counter[str]()
        self._replies: dict[str, Reply] = {}
        self._broken: Broken | None = None
        # Until it has answered something, one crash is enough to ask whether it works at all.
        self._crashes_in_a_row = CRASHES_BEFORE_DOUBT - 1
        greeting = channel.ask(HELLO)
        if greeting.hello is None:
            raise Broken(
                f"the adapter cannot describe itself: {greeting.crash or greeting.refusal}"
            )
        self.hello = greeting.hello
        self.accuracy: Accuracy = accuracy or self.hello.accuracy
        self.capabilities = set(self.hello.capabilities) - {"probe"}
        _check_names(self.capabilities)

    @property
    def chapters(self) -> set[str]:
        return {name for name, ways in capabilities.WAYS_IN.items() if ways & self.capabilities}

    def ask(self, request: Request, *, fresh: bool = False) -> Reply:
        """Identical requests are sent once, unless `fresh` says that repeating is the point."""
        key = "" if fresh else json.dumps(request)
        if key in self._replies:
            return self._replies[key]
        if self._broken:
            raise self._broken
        try:
            reply = self._send(request)
        except ProtocolError as error:
            self._after_crash(str(error))
            raise
        if reply.answer.crash is None:
            self._crashes_in_a_row = 0
        else:
            self._after_crash(reply.answer.crash)
        if not fresh:
            self._replies[key] = reply
        return reply

    def take_counts(self) -> dict[str, int]:
        """The fits, and the refused ones among them, since the last time that this was asked."""
        counts, self._counts = self._counts, Counter()
        return dict(counts)

    def _send(self, request: Request) -> Reply:
        is_fit = request["op"] == "fit"
        self._counts["fits"] += is_fit
        try:
            answer = self.channel.ask(request)
        except Broken as error:
            self._broken = error
            raise
        self._counts["refused"] += is_fit and answer.refusal is not None
        if answer.hello or (answer.values if is_fit else answer.fit) is not None:
            raise ProtocolError(f"malformed answer: not an answer to {request['op']!r}")
        return Reply(answer, self.channel.log)

    def _after_crash(self, cause: str) -> None:
        self._crashes_in_a_row += 1
        if self._crashes_in_a_row < CRASHES_BEFORE_DOUBT:
            return
        if not any(self._is_answered(request) for request in self.plain_requests()):
            self._broken = Broken(f"the implementation does not answer the plainest call: {cause}")
            raise self._broken
        self._crashes_in_a_row = 0

    def _is_answered(self, request: Request) -> bool:
        try:
            answer = self._send(request).answer
        except ProtocolError:
            return False
        return answer.crash is None and answer.refusal is None

    def plain_requests(self) -> Iterator[Request]:
        for family in capabilities.FAMILIES:
            if {family, "probe"} & set(self.hello.capabilities):
                yield fit_request(capabilities.plain_call(self.cases, family))
        for function, arguments in capabilities.FUNCTIONS.items():
            if function in self.capabilities:
                yield function_request(function, arguments)

    def probe(self) -> None:
        """Find out what a bare function does. It claims whatever it does not refuse."""
        if "probe" not in self.hello.capabilities:
            return
        for family, names in capabilities.PLAIN_CASES.items():
            answers = (self.ask(fit_request(self.cases[name])).answer for name in names)
            if answer := next((each for each in answers if each.refusal is None), None):
                self.capabilities |= {family, *capabilities.shown_by(answer.fit)}
        for name, call in capabilities.probes(self.cases, self.capabilities).items():
            if self.ask(fit_request(call)).answer.refusal is None:
                self.capabilities.add(name)


def _check_names(declared: set[str]) -> None:
    known = {*capabilities.FITTING, *capabilities.FUNCTIONS}
    for name in sorted(declared - known):
        raise UsageError(f"unknown capability {name!r}{did_you_mean(name, known)}")
