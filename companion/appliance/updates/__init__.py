"""Updates without internet: the release file, and the table's half of installing one. See docs/updates.md."""

from companion.appliance.updates.service import Updates

__all__ = ["Updates"]
