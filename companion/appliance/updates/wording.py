"""What the updater reports, in words that fit the panel and the page alike."""

from __future__ import annotations

from companion.appliance.update_trial import TESTING
from companion.appliance.updates.release_file import TOO_LARGE
from companion.model.messages import Message, sentence
from companion.model.rules import Json
from companion.shell.updates import Outcome

VIRTUAL = sentence("A virtual table is updated on the computer that runs it.")
NO_UPDATER = sentence("This table has no updater yet. Run the newest installer once.")
DATA_ELSEWHERE = sentence("The data is not in its usual folder. Update with the installer.")
NOT_NOW = sentence("The table is busy with an update. Wait for that to end.")
NO_ANSWER = sentence("The updater does not answer. Restart the table and try again.")
NO_ROOM = sentence("The card is too full. Lower the limit on recordings.")
NO_RELEASES = sentence("No release file is on the stick. Put it outside any folder.")

PREPARING = sentence("Installing the new version. Leave the power on.")
_PHASES = {
    "saving": sentence("The table restarts now. Leave the power on."),
    "trying": TESTING,
}
_SYSTEM_FAILED = sentence("The system reported an error. The old version stays.")
_REASONS = {
    "changed": sentence("The file changed after it was checked. Nothing was installed."),
    "build": sentence("That release does not work here. The old version stays."),
    "not-saved": sentence("The games could not be copied first. The old version stays."),
    "no-start": sentence("It did not start. The old version and the games are back."),
    "stopped": sentence("It crashed or hung. The old version and the games are back."),
    "counter": sentence("Its counter failed. The old version and the games are back."),
    "interrupted": sentence("The update was cut short. The old version stays. Try again."),
    "not-restored": sentence("The old version is back, but not all data. Restore a backup."),
    "no-room": NO_ROOM,
    "too-large": TOO_LARGE,
    "no-answer": NO_ANSWER,
    "no-stick": sentence("No USB stick was found. Plug one in and try again."),
    "unknown-format": sentence("The stick must be formatted as FAT, exFAT or ext4."),
    "unreadable": sentence("The stick could not be read. Plug it in again."),
}


def progress_of(state: Json) -> Message:
    return _PHASES.get(state["phase"], PREPARING)


def reason_of(report: Json) -> Message:
    if report["reason"] == "game":
        return sentence("The game {game} would stop working. The old version stays.", game=report["game"])
    return _REASONS.get(report["reason"], _SYSTEM_FAILED)


def outcome_of(state: Json) -> Outcome:
    version = state["program"]
    if state["reason"]:
        return Outcome(state["id"], version, False, reason_of(state))
    return Outcome(state["id"], version, True, sentence("This table now runs version {version}.", version=version))
