"""The language server. It decides nothing: its verdicts are those of `check`."""
