"""The editions other than the handout. Each makes a `Page`, which the same templates print."""
