"""The helpers that the scenarios call. The scenarios go in the marked place."""

import array
import ctypes
import gc
import sys
import threading
import weakref

import toy_sys as raw
from toy_sys import checked as toy

KINDS = {
    toy.BusyError: "busy",
    toy.OtherError: "other",
    toy.RuntimeError: "runtime",
    toy.ToyError: "failed",
    raw.MissingFunctionError: "unavailable",
    ValueError: "refused",
    TypeError: "refused",
    OverflowError: "refused",
}
watched = {}


def attempt(step):
    try:
        step()
    except tuple(KINDS) as error:
        print(f"! {KINDS[type(error)]}: {error}")


def scenario(title):
    def play(steps):
        print(title)
        attempt(steps)
        toy.restart()

    return play


def show(value):
    match value:
        case bool():
            value = str(value).lower()
        case int(name=name):
            value = name
        case tuple():
            value = list(value)
    print(value)


def watch(name, value):
    watched[name] = weakref.ref(value)
    return value


def held(name):
    gc.collect()
    return watched[name]() is not None


class Array:
    def __init__(self, start, size):
        interface = {"data": (start, False), "shape": (size,), "typestr": "|u1"}
        self.__cuda_array_interface__ = interface


def memory(name, start, size):
    return watch(name, Array(start, size))


def listener(name):
    return watch(name, lambda event: print(name, "heard", event))


def reporter(name):
    def report(span, lines):
        print(name, "heard", span.high, lines.replace("\n", "|"))

    return watch(name, report)


def some(value):
    assert value is not None
    return value


def close(handle):
    handle.close()


def ints(values):
    return array.array("i", values)


def contents(buffer):
    return buffer.download(ints([0] * (buffer.bytes // 4))).tolist()


address = address_of = queue = floats_at = ints_at = int
data, numbers, int16, float64 = str.encode, list, ctypes.c_short, ctypes.c_double
bell, length, span = listener, len, raw.toy_span


def pass_keywords():
    outer = toy.Box(str_="a")
    toy.put_inner(outer, in_=toy.Box(str_="b"))
    toy.hush(True)
    outer.close()
    toy.raise_(lambda_=1)


def close_while_setting():
    """How many setters met another error than the refusal of a closed object."""
    surprises = []

    def set_until_closed(pool, grid, started):
        started.set()
        try:
            while True:
                toy.put_shape(pool, grid)
                toy.put_pool(pool, 1024, 16)
        except Exception as error:
            if not (type(error) is ValueError and "closed" in str(error)):
                surprises.append(error)

    toy.hush(True)
    sys.setswitchinterval(1e-6)
    for _ in range(300):
        pool, grid, started = toy.Pool(), toy.Grid(), threading.Event()
        setter = threading.Thread(target=set_until_closed, args=(pool, grid, started))
        setter.start()
        started.wait()
        pool.close()
        setter.join()
    return surprises[0] if surprises else 0


def round_floats():
    for value in map(float, sys.argv[1:]):
        for kind in (raw.TOY_HALF, raw.TOY_BRAIN):
            toy.put_fill(kind, value)
            print(toy.read_bits())


if sys.argv[1:]:
    sys.exit(round_floats())

# SCENARIOS
