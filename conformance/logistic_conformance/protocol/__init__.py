"""Requests and answers as lines of JSON, and the two ends that exchange them."""
