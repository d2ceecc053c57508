"""Complex numbers: marked while a formula is lowered, and pairs of reals once it is closed."""
