"""The way to NetworkManager: the system's D-Bus on a real table, and a stand-in on a virtual one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

SERVICE = "org.freedesktop.NetworkManager"
DEVICE = f"{SERVICE}.Device"
NO_SERVICE = "org.freedesktop.DBus.Error.ServiceUnknown"

StateListener = Callable[[str, int, int], None]
"""Hears a device's path, its new state, and the reason."""


@dataclass(frozen=True, slots=True)
class Typed:
    """A D-Bus variant. Its value may be a password, so it is never printed."""

    signature: str
    value: Any = field(repr=False)


class BusError(Exception):
    def __init__(self, name: str, text: str = "") -> None:
        super().__init__(f"{name}: {text}")
        self.name = name

    @property
    def is_absence(self) -> bool:
        return self.name in (NO_SERVICE, "org.freedesktop.DBus.Error.NameHasNoOwner")

    @property
    def is_denial(self) -> bool:
        return self.name.endswith((".PermissionDenied", ".AccessDenied"))

    @property
    def is_gone(self) -> bool:
        """The object has been removed since it was listed."""
        return self.name.endswith((".UnknownMethod", ".UnknownObject", ".UnknownInterface"))


class Bus(Protocol):
    on_state: StateListener | None

    async def call(self, path: str, interface: str, member: str, signature: str = "", *body: Any) -> list[Any]:
        """The answer, with its variants unwrapped. Raises BusError."""

    def close(self) -> None: ...


def rewrapped(value: Any, wrap: Callable[[str, Any], Any]) -> Any:
    """With each `Typed`, however deep it lies, replaced by what `wrap` makes of its signature and value."""
    if isinstance(value, Typed):
        return wrap(value.signature, rewrapped(value.value, wrap))
    if isinstance(value, dict):
        return {key: rewrapped(each, wrap) for key, each in value.items()}
    return [rewrapped(each, wrap) for each in value] if isinstance(value, list | tuple) else value
