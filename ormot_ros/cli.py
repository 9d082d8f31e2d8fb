"""The `ormot` command line."""

import argparse
import importlib
import io
import logging
import pkgutil
import sys
from collections.abc import Sequence

from ormot_ros import commands
from ormot_ros.errors import OrmotError, memory_advice


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and turn an expected failure into one line and an exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    split = words.index("--ros-args") if "--ros-args" in words else len(words)
    arguments = _parser().parse_args(words[:split])
    arguments.ros_args = words[split:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ormot_ros").setLevel(logging.INFO)
    try:
        return int(arguments.run(arguments) or 0)
    except ModuleNotFoundError as error:
        print(f'ormot: {error}; run `make install`, or `pip install ".[eval]"`', file=sys.stderr)
        return 1
    except Exception as error:
        if not (advice := memory_advice(error)) and not isinstance(error, OrmotError | OSError):
            raise
        print(f"ormot: {advice or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ormot", description="Track the people that a sentence refers to, in 360° footage."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for entry in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{entry.name}")
        command = subparsers.add_parser(entry.name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser
