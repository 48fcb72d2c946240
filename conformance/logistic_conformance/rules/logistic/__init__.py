"""Chapter `logistic`: regression with logistic errors."""
