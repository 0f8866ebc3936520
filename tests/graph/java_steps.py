"""Spells the listed graphs as a user would write them in Java."""

import json

from tests.graph.graph_list import Enumerator, TensorName

DATA_TYPES = {
    "float16": "CUDNN_DATA_HALF",
    "float32": "CUDNN_DATA_FLOAT",
    "float64": "CUDNN_DATA_DOUBLE",
    "bool": "CUDNN_DATA_BOOLEAN",
}


def data_type(name):
    return DATA_TYPES.get(name, f"CUDNN_DATA_{name.upper()}")


def is_expressible(listed):
    """A method has no overload for numbers alone, so javac refuses that itself."""
    return not any(
        step.arguments and all(isinstance(e, int | float) for e in step.arguments)
        for step in listed.steps
    )


def steps_class(graphs, compiled, enums):
    """`enums` are the names of the classes whose constants a step may use."""
    imports = [f"import static cudnngen.cudnn.checked.{each}.*;" for each in enums]
    imports += ["import cudnngen.cudnn.graph.*;", "import java.util.List;"]
    body = (line for each in graphs for line in graph_lines(each, each in compiled))
    return "\n".join([*imports, "class Steps { static void all() {", *body, "}}"])


def graph_lines(listed, compiles):
    yield f'ListedGraphs.build("{listed.name}", {spelled(compiles)}, graph -> {{'
    for name, each in listed.inputs.items():
        layout = f"{spelled(list(each.shape))}, {spelled(list(each.strides))}"
        yield f"var _{name} = graph.input({data_type(each.dtype)}, {layout});"
    declared = set(listed.inputs)
    for step in listed.steps:
        arguments = list(map(spelled, step.arguments))
        if step.options:
            chain = (f".{camel(k)}({spelled(v)})" for k, v in step.options.items())
            arguments.append(f"new {pascal(step.method)}Options(){''.join(chain)}")
        call = f"graph.{camel(step.method)}({', '.join(arguments)})"
        yield f'ListedGraphs.step = "{step.result}";'
        yield f"{'var ' * (step.result not in declared)}_{step.result} = {call};"
        declared.add(step.result)
    yield f"return List.of({', '.join(map(spelled, listed.outputs))}); }});"


def spelled(argument):
    match argument:
        case TensorName(name, field):
            return f"_{name}.{camel(field)}()" if field else f"_{name}"
        case Enumerator(name):
            return name
        case list():
            return f"new long[] {{{', '.join(f'{each}L' for each in argument)}}}"
    return json.dumps(argument)


def pascal(name):
    return "".join(word.capitalize() for word in name.split("_"))


def camel(name):
    return name[0] + pascal(name)[1:]
