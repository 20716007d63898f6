import fcntl
import logging
import os
import sys

from . import tasks
from .files import Places
from .system import System

TASKS = {"serve": tasks.serve, "recover": tasks.recover, "boot": tasks.boot}


def main(task: str) -> None:
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    places = Places()
    with os.fdopen(os.open(places.lock, os.O_WRONLY | os.O_CREAT, 0o600), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if task == "serve" else fcntl.LOCK_NB))
        except BlockingIOError:
            # An update is under way, so there is nothing to recover from.
            return
        TASKS[task](places, System())


main(sys.argv[1])
