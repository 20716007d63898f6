"""Screens, and the stack that they stand in. Only the top one is shown, pressed or told anything."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, TypeVar

from companion.model.controls import Button
from companion.screens.scenes import Content
from companion.shell.presence import PresenceChange

Act = Callable[[], None]


class Screen(ABC):
    repeats: ClassVar[bool] = False
    """Whether holding up or down goes on pressing it."""
    heeds_waking_press: ClassVar[bool] = False
    """Whether the press that wakes a dark panel also acts on this screen. Usually it only wakes it."""
    heeds_die_button: ClassVar[bool] = True
    """Whether the button on the die can stand in for OK."""

    @abstractmethod
    def scene(self) -> Content: ...

    @abstractmethod
    def press(self, button: Button) -> None: ...

    def release(self, button: Button) -> None:
        """A button has come up. It may have gone down on another screen."""
        return

    def tick(self) -> None:
        """Called after anything has happened, and at `deadline`."""
        return

    def deadline(self) -> int | None:
        return None

    def presence_changed(self, change: PresenceChange) -> None:
        return

    def admit_throw(self) -> bool:
        """The die has been thrown. Returns whether the match should hear of it."""
        return False

    def closed(self) -> None:
        """Called once it has left the stack, by whatever way."""
        return


S = TypeVar("S", bound=Screen)


class Stack:
    def __init__(self) -> None:
        self._screens: list[Screen] = []

    @property
    def top(self) -> Screen:
        return self._screens[-1]

    @property
    def is_unwound(self) -> bool:
        return len(self._screens) == 1

    def find(self, kind: type[S]) -> S | None:
        return next((screen for screen in self._screens if isinstance(screen, kind)), None)

    def push(self, screen: Screen) -> None:
        self._screens.append(screen)

    def pop(self) -> None:
        self._screens.pop().closed()

    def close(self, screen: Screen) -> None:
        """Pops it, and all that was opened from it."""
        while screen in self._screens:
            self.pop()

    def unwind(self) -> None:
        """Leaves only the first screen."""
        while len(self._screens) > 1:
            self.pop()


def stepped(index: int, count: int, button: Button) -> int:
    """A cursor after a press, in a list that runs downward and wraps round."""
    return (index + {Button.UP: -1, Button.DOWN: 1}.get(button, 0)) % count


def dialled(index: int, count: int, button: Button) -> int:
    """The same for a value, which `up` makes greater."""
    return (index + {Button.UP: 1, Button.DOWN: -1}.get(button, 0)) % count
