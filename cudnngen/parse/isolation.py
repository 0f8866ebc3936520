"""Running the parser where a crash or a runaway cannot take the program with it."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from typing import TypeVar

from cudnngen.errors import InputError

Result = TypeVar("Result")
MAX_MEMORY_BYTES = 2 << 30
MAX_CPU_SECONDS = 60


def isolated(
    work: Callable[[], Result], subject: str, meanwhile: Callable[[], object] = object
) -> Result:
    """Do the work in a child process with limits, and call `meanwhile` in this one.

    A few lines of C can overflow libclang's stack or expand without end.
    """
    if sys.platform == "win32":
        return work()
    source, sink = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            with os.fdopen(sink, "wb") as pipe:
                pickle.dump(confined(work), pipe)
        finally:
            os._exit(0)
    os.close(sink)
    with os.fdopen(source, "rb") as pipe:
        meanwhile()
        try:
            outcome = pickle.load(pipe)  # It reads while the child is still writing.
        except (EOFError, pickle.UnpicklingError):  # The child crashed or was stopped.
            outcome = MemoryError()
    os.waitpid(child, 0)
    if isinstance(outcome, MemoryError | RecursionError):
        raise InputError(
            f"{subject}: too deeply nested, or its macros expand too far",
            f"the parser stops at {MAX_MEMORY_BYTES >> 30} GiB of memory, "
            f"{MAX_CPU_SECONDS} s or the end of its stack",
        )
    if isinstance(outcome, Exception):
        raise outcome
    result: Result = outcome
    return result


def confined(work: Callable[[], Result]) -> Result | Exception:
    import faulthandler
    import resource

    faulthandler.disable()
    gc.disable()  # The process is about to end anyway.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # clang's crash report is no help.
    limits = {
        resource.RLIMIT_DATA: MAX_MEMORY_BYTES,
        resource.RLIMIT_CPU: MAX_CPU_SECONDS,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        soft, hard = resource.getrlimit(kind)
        if soft == resource.RLIM_INFINITY or soft > limit:
            resource.setrlimit(kind, (limit, hard))
    try:
        return work()
    except Exception as error:
        import traceback

        error.add_note(traceback.format_exc())
        return error
