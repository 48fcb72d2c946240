"""The JSON report, and the other forms that are drawn from it."""
