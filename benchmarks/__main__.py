"""Runs the benchmarks one after another, each in a process of its own, and prints their tables."""

import argparse
import subprocess
import sys
from pathlib import Path

_NEED_DATA = (
    "accuracy",
    "rewordings",
    "following",
    "thresholds",
    "association",
    "geometry",
    "ranging",
    "ring",
    "live",
    "robot",
)
BENCHMARKS = (*_NEED_DATA, "offline", "features", "commands", "gpu")
_TAKE_DATA = (*_NEED_DATA, "offline")


def main() -> int:
    """Go on past a benchmark that fails, and name it at the end."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds referring/ and jrdb/")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS)
    arguments = parser.parse_args()
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    failed = []
    for name in arguments.only:
        print(f"\n## {name}\n", flush=True)
        if name in _NEED_DATA and not arguments.data:
            print("Skipped: it needs labelled footage. Run `make bench DATA=folder`.")
            continue
        options = [f"--data={arguments.data}"] if arguments.data and name in _TAKE_DATA else []
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *options]).returncode:
            failed.append(name)
    if failed:
        print(f"\nFailed: {', '.join(failed)}", file=sys.stderr)
    return len(failed)


if __name__ == "__main__":
    sys.exit(main())
