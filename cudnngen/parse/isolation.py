"""Running the parser where a crash or a runaway cannot take the program with it."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from cudnngen.errors import InputError
from cudnngen.signals import die_on_stops

Result = TypeVar("Result")
MAX_MEMORY_BYTES = 2 << 30
MAX_CPU_SECONDS = 60


def isolated(
    work: Callable[[], Result], subject: str, meanwhile: Callable[[], object] = object
) -> Result:
    """Do the work in a `Child`, and call `meanwhile` in this process."""
    if sys.platform == "win32":
        return work()
    return Child(work).result(subject, meanwhile)


class Child(Generic[Result]):
    """A process that does some work, within limits on its memory and time.

    A few lines of C can overflow libclang's stack or expand without end.
    """

    def __init__(self, work: Callable[[], Result]) -> None:
        self.source, sink = os.pipe()
        self.id = os.fork()
        if self.id == 0:
            try:
                os.close(self.source)
                with os.fdopen(sink, "wb") as pipe:
                    pickle.dump(confined(work), pipe)
            finally:
                os._exit(0)
        os.close(sink)

    def result(self, subject: str, meanwhile: Callable[[], object]) -> Result:
        try:
            outcome = self.received(meanwhile)
        except BaseException:
            os.kill(self.id, signal.SIGKILL)  # No parser may outlive the run.
            raise
        finally:
            os.waitpid(self.id, 0)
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

    def received(self, meanwhile: Callable[[], object]) -> Any:
        with os.fdopen(self.source, "rb") as pipe:
            meanwhile()
            try:
                return pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):  # It crashed or was stopped.
                return MemoryError()


def confined(work: Callable[[], Result]) -> Result | Exception:
    import faulthandler
    import resource

    faulthandler.disable()
    gc.disable()  # The process ends after this one job.
    die_on_stops()
    if sys.__stderr__:  # If it was closed, one of our pipes may have its number.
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
