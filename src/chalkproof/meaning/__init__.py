"""What each step may be claiming: names, scope, shapes, definitions and assumptions."""
