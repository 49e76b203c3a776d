"""The `linkserver` command. Each module here with `HELP`, `add_arguments` and `run` is one of its subcommands."""

import argparse
import atexit
import gc
import importlib
import pkgutil
import sys
from collections.abc import Sequence

from linkage_core.errors import InputError
from linkserver.cli.caches import find_writable_cache


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="linkserver", description="Link and deduplicate collections of records.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        if hasattr(module, "HELP"):
            command = commands.add_parser(found.name.replace("_", "-"), help=module.HELP, description=module.HELP)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    atexit.register(gc.freeze)  # or Python would look through all of Numba for garbage as it exits
    gc.set_threshold(100_000)  # a table is many small lists, and none of them is garbage
    try:
        find_writable_cache()
        arguments.run(arguments)
    except InputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
