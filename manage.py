#!/usr/bin/env python
"""The `unosite` command, run from a checkout."""

import sys

from unosite.cli import main

if __name__ == "__main__":
    sys.exit(main())
