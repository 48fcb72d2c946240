"""Chapter `bayes`: the class posterior of Gaussian classes."""
