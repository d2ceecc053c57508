"""Probability calculus, lowered to sums over one joint table for each density letter."""
