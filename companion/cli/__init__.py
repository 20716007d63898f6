"""The `companion` command. Each subcommand is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from companion import __version__
from companion.model.errors import UserError

COMMANDS = {
    "run": "referee a real table, or with --virtual one in the browser",
    "demo": "watch a refereed game on emulated hardware",
    "replay": "run a recording through the referee",
    "games": "list, show and export stored games",
    "check": "name the first illegal action in a game written as text",
    "calibrate": "teach the table its sensors",
    "doctor": "check the hardware, and say how to mend it",
    "sensors": "show a live map of the sensors",
    "die": "flash or test the electronic die",
    "template": "write sensor templates, boards and cards as PDF",
    "settings": "check, copy or reset the settings and the PIN",
    "backup": "write all that a table keeps to one file",
    "restore": "take up a backup, and keep the present data aside",
    "counter": "serve one page with every table of a café",
}

INTERRUPTED = 130


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="companion", description="A referee for real cardboard board games.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        # Only the chosen command is imported, so that a replay does not wait for the drivers to load.
        if name == chosen:
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        # A name that the terminal's encoding lacks is no reason to stop.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    words = list(sys.argv[1:] if argv is None else argv)
    args = _parser(words[0] if words else None).parse_args(words)
    try:
        if "config" in args:
            importlib.import_module(f"{__name__}.data_folder").finish_restores(args.config)
        status: int = args.run(args)
        sys.stdout.flush()
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; without this Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
