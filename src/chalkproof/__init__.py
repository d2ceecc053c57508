"""Chalkproof, a proofreader for mathematics."""
