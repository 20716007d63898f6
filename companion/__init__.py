"""Board Companion: a referee for real cardboard board games. The names in `__all__` are its Python interface."""

from companion.computer import choose
from companion.games import new_game
from companion.model.rules import IllegalAction

__all__ = ["IllegalAction", "__version__", "choose", "new_game"]
__version__ = "1.1.0"
