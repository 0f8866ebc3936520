"""The parts of the graph layer's test programs that depend on the release."""

from pathlib import Path

from cudnngen.graph import tree
from cudnngen.graph.recipes import find_recipes
from cudnngen.graph.schema import find_schema
from cudnngen.plans import checked_api
from cudnngen.sources import Source, load
from tests.graph.graph_list import Enumerator, TensorName, listed_graphs

HERE = Path(__file__).parent
DATA_TYPES = {
    "float16": "HALF",
    "float32": "FLOAT",
    "float64": "DOUBLE",
    "bool": "BOOLEAN",
}


def checked_for(release):
    loaded = load(Source(cudnn=release), docs=False)
    return checked_api(loaded.api, loaded.profile)


def listed_source(release):
    checked = checked_for(release)
    recipes = find_recipes(checked, find_schema(checked))
    methods = {each.name.snake: each for each in recipes.methods}
    lines = [(HERE / "listed.rs").read_text(), "const GRAPHS: &[(&str, Steps)] = &["]
    for graph in listed_graphs(release):
        lines.append(f'("{graph.name}", |g, step| {{')
        for name, layout in graph.inputs.items():
            lines.append(f"let r#{name} = g.strided_input({described(layout)})?;")
        for step in graph.steps:
            called = spelled_call(step, methods[step.method])
            lines.append(f'step.set("{step.result}"); let r#{step.result} = {called}?;')
        outputs = graph.outputs.items()
        listed = (f"({spelled(name, 'tensor')}, {described(e)})" for name, e in outputs)
        lines.append(f"Ok(vec![{', '.join(listed)}]) }}),")
    return "\n".join([*lines, "];"])


def described(layout):
    data_type = DATA_TYPES.get(layout.dtype, layout.dtype.upper())
    return f"CUDNN_DATA_{data_type}, &{[*layout.shape]}, &{[*layout.strides]}"


def spelled_call(step, method):
    pairs = zip(step.arguments, method.parameters, strict=True)
    arguments = [spelled(value, parameter.type, "&") for value, parameter in pairs]
    if not step.options:
        return f"g.{step.method}({', '.join(arguments)})"
    types = {each.variable.name.snake: each.variable.type for each in method.options}
    fields = "".join(f"{k}: {spelled(v, types[k])}, " for k, v in step.options.items())
    arguments.append(f"{method.options_name.pascal} {{ {fields}..Default::default() }}")
    return f"g.{step.method}_with({', '.join(arguments)})"


def spelled(value, type_, lists="vec!"):
    if isinstance(type_, tree.OptionalType):
        return f"Some({spelled(value, type_.of, lists)})"
    match value:
        case TensorName(name, field):
            return f"given(r#{name}.{field})" if field else f"r#{name}"
        case Enumerator(name):
            return name
        case list():
            return f"{lists}[{', '.join(spelled(each, type_.of) for each in value)}]"
    return repr(float(value)) if type_ == "float" else repr(value).lower()


def careless_source(release):
    checked = checked_for(release)
    schema = find_schema(checked)
    kinds = schema.kinds.values()
    enums = {e.type.name for e in checked.roles.attributes.tags if e.kind == "enum"}
    lines = [(HERE / "careless.rs").read_text(), "values! {"]
    for name in sorted(enums):
        listed = sorted({each.value for each in checked.api.by_name[name].enumerators})
        wild = [*listed, -1, 9999]
        lines.append(f"{name}: {listed[:3]}.map({name}), {wild}.map({name});")
    lines.append("}")
    for kind in kinds:
        reads = "".join(reading(each) for each in kind.attributes if each.readable)
        lines.append(f"impl Kept for {kind.name.pascal} {{ fn read(&self) {{")
        lines.append(f"{reads} }} }}")
    lines.append("const OPERATIONS: &[fn() -> Option<Box<dyn Operation>>] = &[")
    for name in (each.name.pascal for each in kinds if each.is_operation):
        lines.append(f"|| Some(Box::new(one::<{name}>()?)),")
    lines.append("];")
    lines.append("const CASES: &[(&str, fn() -> Option<()>)] = &[")
    lines += [making(each, schema) for each in kinds if each.can_be_made]
    lines += map(calling, find_recipes(checked, schema).methods)
    return "\n".join([*lines, "];"])


def calling(method):
    def argument(type_, lent=""):
        match type_:
            case tree.OptionalType(of):
                return f"maybe(|| Some({argument(of)}))" + ".as_deref()" * bool(
                    lent and isinstance(of, tree.ListType)
                )
            case tree.ListType():
                return f"{lent}many()?"
        return "one::<graph::Tensor>()?" if type_ == "operand" else "one()?"

    name = method.name.snake
    arguments = [argument(each.type, "&") for each in method.parameters]
    lines = [f'("{name}", || GRAPH.with(|g| {{']
    if method.options:
        lines.append(f"let mut it = graph::{method.options_name.pascal}::default();")
        for each in (option.variable for option in method.options):
            setting = f"it.{each.name.snake} = {argument(each.type)};"
            lines.append(f"if below(3) == 0 {{ {setting} }}")
        name, arguments = f"{name}_with", [*arguments, "it"]
    return "\n".join([*lines, f"g.{name}({', '.join(arguments)}).ok().map(drop) }})),"])


def reading(attribute):
    name = attribute.name.snake
    if not attribute.holds or (attribute.settable and name != "engine"):
        return f"let _ = self.{name}();"
    found = f"self.{name}().into_iter()" + ".flatten().take(2)" * attribute.many
    return f"{found}.for_each(Kept::keep);"


def making(kind, schema):
    def argument(attribute):
        if len(attribute.holds) > 1:
            return "&Vec::from_iter(operations().iter().map(|it| &**it))"
        if attribute.holds:
            held = schema.kinds[attribute.holds[0]].name.pascal
            many = f"&Vec::from_iter(&many::<{held}>()?)"
            return many if attribute.many else f"&one::<{held}>()?"
        type_ = attribute.tag.name.snake if attribute.other_tags else "_"
        if attribute.many:
            return f"&many::<{type_}>()?"
        return "&one()?" if attribute.tag.kind == "object" else f"one::<{type_}>()?"

    name, settable = kind.name.pascal, [e for e in kind.attributes if e.settable]
    required = ", ".join(argument(each) for each in settable if each.required)
    lines = [f'("{name}", || {{ let mut made = {name}::builder({required});']
    for each in (e for e in settable if not e.required):
        odds = 40 if each.tag.kind == "object" and not each.holds else 2
        setter = each.name.snake
        lines.append(f'if below({odds}) == 0 {{ eprint!(" {setter}:");')
        lines.append(f"made = made.{setter}({argument(each)}); }}")
    return "\n".join([*lines, "made.build().ok().map(Kept::keep) }),"])
