"""The half of an update that runs as root. See docs/updates.md.

It lies outside the slots and imports only the standard library, so it works whatever a release does. It never runs or
parses a release. All that it takes from the table is a request and a file, and it trusts neither to be what it seems.
"""
