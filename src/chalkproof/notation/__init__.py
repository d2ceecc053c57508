"""LaTeX to atoms and chains, and terms to LaTeX."""
