"""Expressions, their shapes, and substitution."""
