"""Verdicts, from the evaluator and the prover: roles, blame and repair."""
