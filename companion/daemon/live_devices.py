"""For the doctor, who cannot have the pins while the table runs. It is no part of what the pages may ask of a table."""

from companion.daemon.api import TableApi
from companion.daemon.daemon import LiveDevices


def devices_of(api: TableApi) -> LiveDevices:
    return api._daemon.devices()
