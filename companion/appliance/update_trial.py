"""Keeps a table closed from its first scan while an update is on trial.

The updates service loads beside the scans, and in a faulty release it may never load. A game begun meanwhile would be
lost when the updater puts the old data back. So this is asked before the first scan, and imports next to nothing.
"""

from __future__ import annotations

import json
from pathlib import Path

from companion import __version__
from companion.model.messages import Message, sentence
from companion.shell.updates import Offer, Outcome, StickReading, TableUpdates

STATE = "var/lib/companion-updates/state.json"
TESTING = sentence("Testing the new version for a minute. Leave the power on.")


class _OnTrial:
    version: str = __version__
    unavailable: Message | None = TESTING
    progress: Message | None = TESTING
    offer: Offer | None = None
    outcome: Outcome | None = None
    is_outcome_new = False

    def install(self, offer: Offer) -> None:
        return

    def read_stick(self, name: str | None = None) -> StickReading:
        return StickReading(problem=TESTING)

    def outcome_was_read(self) -> None:
        return


def closed_for_trial(root: Path = Path("/")) -> TableUpdates | None:
    """What stands in for the updates service until that takes over."""
    try:
        return _OnTrial() if json.loads((root / STATE).read_bytes())["phase"] == "trying" else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
