"""The system's D-Bus. It connects when it is first needed, and again after it has been lost."""

from __future__ import annotations

import asyncio
from typing import Any

from dbus_fast import BusType, Message, MessageFlag, MessageType, Variant, unpack_variants
from dbus_fast.aio import MessageBus
from dbus_fast.errors import AuthError, DBusError, InvalidAddressError

from companion.appliance.wifi.bus import DEVICE, NO_SERVICE, SERVICE, BusError, StateListener, rewrapped

PATIENCE_SECONDS = 25
_DBUS = "org.freedesktop.DBus"
_STATE_CHANGES = f"type='signal',sender='{SERVICE}',interface='{DEVICE}',member='StateChanged'"


class SystemBus:
    def __init__(self) -> None:
        self.on_state: StateListener | None = None
        self._bus: MessageBus | None = None

    async def call(self, path: str, interface: str, member: str, signature: str = "", *body: Any) -> list[Any]:
        # Whoever has stopped NetworkManager must not find it started again by a question from the table.
        message = Message(SERVICE, path, interface, member, flags=MessageFlag.NO_AUTOSTART, signature=signature)
        message.body = rewrapped(body, Variant)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                reply = await (await self._connected()).call(message)
        except (OSError, EOFError, AuthError, DBusError, InvalidAddressError) as error:
            self.close()
            raise BusError(NO_SERVICE, type(error).__name__) from None
        if reply.message_type is MessageType.ERROR:
            raise BusError(reply.error_name or "", str(reply.body[0]) if reply.body else "")
        return list(unpack_variants(reply.body))

    def close(self) -> None:
        if self._bus and self._bus.connected:
            self._bus.disconnect()
        self._bus = None

    async def _connected(self) -> MessageBus:
        if self._bus is None or not self._bus.connected:
            self._bus = await MessageBus(bus_type=BusType.SYSTEM).connect()
            self._bus.add_message_handler(self._hear)
            match = Message(_DBUS, "/org/freedesktop/DBus", _DBUS, "AddMatch", signature="s", body=[_STATE_CHANGES])
            await self._bus.call(match)
        return self._bus

    def _hear(self, message: Message) -> None:
        if self.on_state and (message.interface, message.member, message.signature) == (DEVICE, "StateChanged", "uuu"):
            state, _, reason = message.body
            self.on_state(message.path or "", state, reason)
