"""The links, commands, flags and versions that the manual names, against the repository."""

import argparse
import importlib
import importlib.util
import re
import shlex
from pathlib import Path

import pytest

from companion.appliance.backup import archive
from companion.appliance.updates import release_file, updater_files
from companion.appliance.wifi import own_network
from companion.cafe import counter_folder, credentials, ledger, messages, roster
from companion.calibration import calibration
from companion.cli import COMMANDS
from companion.config import config, parsing, saved
from companion.daemon import count_file
from companion.devices.die import protocol
from companion.simulation.browser import magnet_file
from companion.store import database, game_text, recording, recovery, swap

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(page for folder in ("docs", "hardware", "wiring") for page in (ROOT / folder).rglob("*.md")),
]
FENCED = re.compile(r"^ *```\w*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def code(page):
    """Each line of a code block, and each span in backticks."""
    blocks = FENCED.findall(page.read_text(encoding="utf-8"))
    lines = [line.strip().removeprefix("$ ") for block in blocks for line in block.splitlines()]
    return lines + re.findall(r"`([^`]+)`", prose(page))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def parser_of(command):
    parser = argparse.ArgumentParser()
    importlib.import_module(f"companion.cli.{command}").add_arguments(parser)
    return parser


def options_of(parser):
    """The spellings of each option, those of subcommands too."""
    for action in parser._actions:
        if isinstance(action.choices, dict) and not action.option_strings:
            for subcommand in action.choices.values():
                yield from options_of(subcommand)
        elif action.option_strings:
            yield action.option_strings


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@every_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not heading or heading in anchors(path), f"{target}#{heading}"


def test_the_readme_leads_to_every_page_of_the_docs():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


@every_page
def test_every_command_is_one_that_companion_takes(page):
    for typed in code(page):
        if not (found := re.match(r"companion ([a-z]+)([^>#]*)", typed)):
            continue
        assert found[1] in COMMANDS, typed
        parser, arguments = parser_of(found[1]), found[2].strip()
        if "[" in arguments:
            assert flags_in(arguments) <= {flag for option in options_of(parser) for flag in option}, typed
        elif arguments:
            parser.parse_args(shlex.split(arguments))


@every_page
def test_every_module_and_make_target_exists(page):
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    for typed in code(page):
        if found := re.search(r"python -m (\w+(\.\w+)*)", typed):
            assert importlib.util.find_spec(found[1]), typed
        elif found := re.match(r"make ([a-z]+)", typed):
            assert found[1] in targets, typed


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_on_a_page_that_names_its_command(command):
    pages = [page for page in PAGES if any(f"companion {command}" in typed for typed in code(page))]
    named = {"--help", "--config"} | flags_in(" ".join(typed for page in pages for typed in code(page)))
    assert pages
    assert [option for option in options_of(parser_of(command)) if named.isdisjoint(option)] == []


def documented_versions():
    rows = re.findall(r"^\| \[`?(.*?)`?\].*? \| (\d+) \|", prose(ROOT / "docs/formats.md"), re.MULTILINE)
    return {name: int(version) for name, version in rows}


def test_the_table_of_versions_is_that_of_the_code():
    assert documented_versions() == {
        "games.sqlite3-to-recover": recovery.VERSION,
        "Settings file": parsing.VERSION,
        config.SAVED: saved.VERSION,
        config.LAST_GOOD: config.LAST_GOOD_VERSION,
        count_file.FILE_NAME: count_file.VERSION,
        magnet_file.FILE_NAME: magnet_file.VERSION,
        "Calibration": calibration.VERSION,
        "The table's store": len(database.MIGRATIONS),
        "Game text": game_text.VERSION,
        "Recording": recording.VERSION,
        "Die protocol": protocol.VERSION,
        "MQTT messages": messages.VERSION,
        "The counter's store": len(ledger.MIGRATIONS),
        "Pairing": messages.VERSION,
        "counter-pairing.json": credentials.VERSION,
        "counter.json": roster.VERSION,
        "The counter's switch and status": counter_folder.VERSION,
        ".wifi.json": own_network.VERSION,
        "Backup": archive.VERSION,
        "A restore's plan": swap.VERSION,
        "Release file": release_file.FORMAT,
        "The updater's request and state": updater_files.FORMAT,
    }
