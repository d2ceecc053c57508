"""Remembers verdicts between runs: for each file, and for each chain."""
