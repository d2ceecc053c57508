# Replace OWNER and COMMIT by the GitHub owner of Chalkproof's repository and a commit of it.
name: Chalkproof

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: ~/.cache/chalkproof
          key: chalkproof-${{ github.sha }}
          restore-keys: chalkproof-
      - uses: OWNER/chalkproof@COMMIT
        with:
          paths: derivations
