"""Chapter `logit`: binary and binomial regression with a logit link."""
