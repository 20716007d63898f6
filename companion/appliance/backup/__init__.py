"""Backups: one file with all that a table keeps. docs/backup.md describes it."""

from companion.appliance.backup.service import Backups

__all__ = ["Backups"]
