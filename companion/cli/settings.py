"""`companion settings`: check them, copy them from one table to the rest, or reset the PIN."""

import argparse
import sys
from pathlib import Path

from companion.cli.output import add_output_argument, write_output
from companion.config import Config, add_config_argument, load_config
from companion.config.export import as_toml, every_key, shareable
from companion.config.files import default_settings_file
from companion.config.parsing import blaming, read_file
from companion.games import GAMES, one_for_each_mat
from companion.model.errors import UserError, quoted
from companion.screens.lettering import lacking

_HIDDEN = "(hidden)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        default="check",
        choices=["check", "show", "export", "import", "reset-pin"],
        help="check the settings (the default), show all of them, export those that other tables can share, "
        "import such a file, or remove the PIN",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="the file to check, export to or import")
    add_output_argument(parser)
    add_config_argument(parser)


def run(args: argparse.Namespace) -> int:
    match args.action:
        case "check":
            _check(load_config(args.file or args.config))
        case "show":
            _show(load_config(args.file or args.config), args.output)
        case "export":
            _export(load_config(args.config), args.output or args.file)
        case "import":
            _import(load_config(args.config), args.file)
        case "reset-pin":
            _reset_pin(load_config(args.config))
    return 0


def _check(config: Config) -> None:
    if config.path:
        print(f"{config.path}: no mistakes.")
    else:
        print(f"There is no {default_settings_file()}, so the defaults hold.")
    print(f"Data folder: {config.data_folder}")
    print(f"PIN: {'set' if config.has_pin else 'not set yet; the table asks for one when it starts'}")
    if letters := lacking(config.settings.table.name):
        print(f"The panel cannot draw {quoted(letters)} of the table's name, and shows boxes instead.")
    for change in config.changes:
        value = _HIDDEN if change.key == "password" else quoted(change.value)
        print(f"Changed at the table: [{change.section}] {change.key} = {value}")
    for game in one_for_each_mat(GAMES.values()):
        if masks := config.masks(game.name):
            print(f"Masked sensors of {game.name}: {', '.join(sorted(masks))}")


def _show(config: Config, output: Path | None) -> None:
    sections = every_key(config.settings)
    if config.settings.mqtt.password:
        sections["mqtt"]["password"] = _HIDDEN
    write_output(output, as_toml(sections))


def _export(config: Config, output: Path | None) -> None:
    heading = "# Load this on another table with: companion settings import FILE\n\n"
    write_output(output, heading + as_toml(shareable(every_key(config.settings))), mode=0o600)
    if config.settings.mqtt.password:
        print("The export holds the MQTT password, so keep it private.", file=sys.stderr)


def _import(config: Config, path: Path | None) -> None:
    if path is None:
        raise UserError("Name the file to import, as written by `companion settings export`.")
    given = shareable(read_file(path))
    if not given:
        raise UserError(f"{path}: has no settings that tables share. Write it again with `companion settings export`.")
    now = every_key(config.settings)
    differing = {
        section: {key: value for key, value in keys.items() if now[section].get(key) != value}
        for section, keys in given.items()
    }
    with blaming(f"{path}:"):
        config.change(differing)
    _insist_on_saving(config)
    for section, keys in differing.items():
        for key in keys:
            print(f"Changed: [{section}] {key}")
    print("This table keeps its name, PIN, wiring and calibration. Restart it if [web] changed.")


def _reset_pin(config: Config) -> None:
    config.clear_pin()
    _insist_on_saving(config)
    print("The PIN is removed. Go to the table now: it asks for a new one, from whoever comes first.")


def _insist_on_saving(config: Config) -> None:
    if config.unsaved:
        raise UserError(config.unsaved)
