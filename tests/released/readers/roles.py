"""Prints what `find_roles` gives, as expressions and values: STORED [EXPRESSIONS]

Without a file of expressions it walks the release's named tuples to find them all.
"""

import sys
from collections.abc import Mapping
from pathlib import Path

import cudnngen.roles
from cudnngen.ir import snapshot
from cudnngen.profiles import profile_named, read_profile
from cudnngen.roles import find_roles
from cudnngen.sources import Source, load


def expressions(path, value):
    yield path
    if type(value).__module__.startswith("cudnngen.ir"):
        yield from [f"{path}.name"] if hasattr(value, "name") else []
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from expressions(f"{path}[{key!r}]", inner)
    elif hasattr(value, "_fields"):
        derived = [n for n, e in vars(type(value)).items() if isinstance(e, property)]
        for name in (*value._fields, *derived):
            if name in ("inputs", "outputs", "notes"):
                yield f"len({path}.{name})"
            elif name != "reason":
                yield from expressions(f"{path}.{name}", getattr(value, name))
    elif isinstance(value, tuple):
        yield f"len({path})"
        for position, inner in enumerate(value):
            yield from expressions(f"{path}[{position}]", inner)


def shown(value):
    if value is None or isinstance(value, int | str):
        return repr(value)
    return "a collection" if isinstance(value, Mapping) else type(value).__name__


def scope(stored):
    """Each way in which a program could come by an API and its profile."""
    own = stored / "acme.toml"
    acme = load(Source(header=stored / "acme.h", profile=own), docs=False)
    cudnn = load(Source(cudnn="9.19.0.56"), docs=False)
    saved = snapshot.load(stored / "released" / "acme.json")
    return {
        "module": cudnngen.roles,
        "acme": find_roles(acme.api, acme.profile),
        "cudnn": find_roles(cudnn.api, cudnn.profile),
        "saved": find_roles(saved, read_profile(own)),
        "named": find_roles(cudnn.api, profile_named("cudnn")),
        "without": find_roles(saved, profile_named(None)),
    }


def everything(names):
    yield from (f"hasattr(module, {name!r})" for name in cudnngen.roles.__all__)
    yield from expressions("acme", names["acme"])
    convolution = "cudnn.calls['cudnnConvolutionForward']"
    yield from expressions(convolution, eval(convolution, names))
    yield from ("len(saved.calls)", "'cudnnCreate' in named.calls", "without")
    yield "acme.calls['acmeBlur'].argument('mask').role.nullable"


if __name__ == "__main__":
    names = scope(Path(sys.argv[1]))
    listed = Path(sys.argv[2]).read_text().splitlines() if sys.argv[2:] else None
    for expression in listed or everything(names):
        try:
            print(expression, shown(eval(expression, names)), sep="\t")
        except (AttributeError, LookupError, TypeError) as error:
            print(expression, repr(error), sep="\t")
