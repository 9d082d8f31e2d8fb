"""`python -m ormot_ros` is the `ormot` command."""

import sys

from ormot_ros.cli import main

if __name__ == "__main__":
    sys.exit(main())
