"""`python -m chalkproof`."""

import sys

from chalkproof.cli import main

if __name__ == "__main__":
    sys.exit(main())
