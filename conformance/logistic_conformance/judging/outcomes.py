"""The ways in which a rule ends without passing."""


class Violation(AssertionError):
    """The implementation breaks the rule."""


class Crashed(Violation):
    """It crashed or hung on this case, although it answers others."""


class Unsupported(Exception):
    """It does not claim what the rule is about."""


class Inconclusive(Exception):
    """The rule ran, and the evidence decides nothing."""


def require(condition: object, message: str) -> None:
    # Not `assert`, which `python -O` would turn into a pass.
    if not condition:
        raise Violation(message)
