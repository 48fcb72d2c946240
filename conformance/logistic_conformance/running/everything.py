"""The module that the command asks pytest to collect. The plugin fills in the class."""

Rules: type | None = None
