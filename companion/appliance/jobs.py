"""Slow work for the staff page, in a process of its own. In a thread it would make the scans wait for the GIL."""

from __future__ import annotations

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar

from companion.model.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")

_NICENESS = 10


async def run_job(function: Callable[P, T], *args: P.args, **keywords: P.kwargs) -> T:
    """Returns as the function does, or raises UserError. Cancelling it ends the process."""
    pipe = asyncio.subprocess.PIPE
    # In a session of its own it is spared the terminal's Ctrl-C, and so prints no traceback.
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe, start_new_session=True
    )
    try:
        answer, _ = await process.communicate(pickle.dumps((function, args, keywords)))
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode:
        raise UserError(f"The job {function.__name__} ended with status {process.returncode}. Look in the log.")
    result: T | UserError = pickle.loads(answer)
    if isinstance(result, UserError):
        raise result
    return result


def _work() -> None:
    with suppress(PermissionError):  # The service's sandbox forbids it.
        os.nice(_NICENESS)
    # A game's plug-in may print as it is loaded.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    function, args, keywords = pickle.load(sys.stdin.buffer)
    try:
        result = function(*args, **keywords)
    except UserError as error:
        result = UserError(str(error), error.said)
    pickle.dump(result, answers)
    answers.flush()


if __name__ == "__main__":
    _work()
