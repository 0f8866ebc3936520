"""Writing the scenarios as a program in each language."""

import ast
import json
from pathlib import Path

from cudnngen import roles
from tests.scenarios.script import SCENARIOS

PRELUDES = Path(__file__).with_name("languages")


def camel(name):
    first, *others = name.split("_")
    return first + "".join(each.capitalize() for each in others)


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


class Writer:
    """A subclass has the templates, and spells what its language does differently."""

    def __init__(self, checked):
        self.plans = {each.call.name.snake: each for each in checked.plans}

    def program(self):
        scenarios = [each for each in SCENARIOS if self.language in each.languages]
        written = (
            self.scenario.format(
                title=quoted(f"# {each.title}"),
                body="\n".join(map(self.step, each.steps)),
            )
            for each in scenarios
        )
        prelude = (PRELUDES / self.prelude).read_text("utf-8")
        return prelude.replace(self.placeholder, "\n".join(written))

    def step(self, text):
        (node,) = ast.parse(text).body
        if isinstance(node, ast.Assign):
            template, name = self.bind, node.targets[0].id
        else:
            template, name = self.show if self.has_result(node.value) else self.do, None
        code = template.format(name=name, value=self.value(node.value))
        return self.echo.format(quoted(f"> {text}")) + code

    def plan_of(self, node):
        return self.plans.get(node.id.removesuffix("_"))

    def has_result(self, node):
        match node:
            case ast.Call(func=ast.Attribute(attr=method)):
                return method.startswith("get")
            case ast.Call(func=name) if plan := self.plan_of(name):
                return bool(plan.results)
            case ast.Call(func=name):
                return name.id != "close" and not name.id.startswith("pass_")
        return True

    def value(self, node):
        match node:
            case ast.Constant(value=None):
                return self.none
            case ast.Constant(value=str(text)):
                return quoted(text).replace(r"\u0000", r"\0").replace(r"\u0001", "\1")
            case ast.Name(id=name) if name.isupper():
                return self.enumerator.format(name)
            case ast.List(elts=elements):
                return self.elements.format(", ".join(map(self.value, elements)))
            case ast.Attribute(value=owner, attr=name):
                return f"{self.value(owner)}.{self.field(name)}"
            case ast.Call(func=ast.Attribute(value=owner, attr=name), args=given):
                return self.method(owner.id, name, list(map(self.value, given)))
            case ast.Call(func=name, args=given) if plan := self.plan_of(name):
                pairs = zip(plan.call.inputs, given, strict=True)
                passed = (self.argument(each.role, value) for each, value in pairs)
                return self.call(name.id, ", ".join(passed))
            case ast.Call(func=name, args=given):
                return self.helper(name.id, ", ".join(map(self.value, given)))
        return ast.unparse(node)

    def argument(self, role, node):
        return self.value(node)


class Python(Writer):
    language, prelude, placeholder = "python", "prelude.py", "# SCENARIOS"
    scenario = "@scenario({title})\ndef _():\n{body}\n    toy.restart()\n"
    echo = "    print({})\n"
    bind = "    {name} = {value}"
    show = "    attempt(lambda: show({value}))"
    do = "    attempt(lambda: {value})"
    none, enumerator, elements = "None", "raw.{}", "[{}]"

    def field(self, name):
        return f"{name}_" if name in ("count", "len") else name

    def method(self, owner, name, arguments):
        if name == "get_format":
            name, arguments = "get", [*arguments, "raw.toy_format"]
        name = name.replace("set_descriptors", "set")
        return f"{owner}.{name}({', '.join(arguments)})"

    def call(self, name, arguments):
        return f"toy.{name}({arguments})"

    def helper(self, name, arguments):
        return f"{name}({arguments})"


class Rust(Writer):
    language, prelude, placeholder = "rust", "prelude.rs", "// SCENARIOS"
    scenario = "scenario({title}, || unsafe {{\n{body}\nrestart()\n}});"
    echo = 'println!("{{}}", {});\n'
    bind = "let mut {name} = {value};"
    show = "attempt(|| Ok(show(&{value})));"
    do = "attempt(|| Ok({value}));"
    none, enumerator, elements = "None", "{}", "[{}]"

    def value(self, node):
        return super().value(node).replace("True", "true")

    def field(self, name):
        return name.replace("in_", "r#in")

    def method(self, owner, name, arguments):
        if name == "get_descriptors":
            arguments = [*arguments, "None"]
        elif name == "set_descriptors":
            arguments = [arguments[0], arguments[1].replace("[", "&[&")]
        name = name.replace("get_format", "get::<toy_format>")
        return f"{owner}.{name}({', '.join(arguments)})?"

    def call(self, name, arguments):
        return f"{name.removesuffix('_').replace('move', 'r#move')}({arguments})?"

    def helper(self, name, arguments):
        return f"{name}({'&' * (name in ('length', 'contents'))}{arguments})"

    def argument(self, role, node):
        value = self.value(node)
        match role:
            case roles.Memory() if value == self.none:
                return "address(0)"
            case _ if value == self.none:
                return value
            case roles.Memory() | roles.Foreign() if isinstance(node, ast.Name):
                return f"&{value}"
            case roles.InRecord(nullable=True):
                return f"Some(&{value})"
            case roles.InRecord(by_value=True):
                return value
            case roles.Object():
                borrowed = f"&mut {value}" if role.mutated else f"&{value}"
                return f"Some({borrowed})" if role.nullable else borrowed
            case roles.Objects() | roles.KernelArguments():
                return f"&[{', '.join(f'&{self.value(e)}' for e in node.elts)}]"
            case roles.InArray() | roles.InRecord() | roles.InStrings():
                return f"&{value}"
            case roles.Element():
                return f"Some({value}_f64)" if role.nullable else f"{value}_f64"
        return value


class Java(Writer):
    language, prelude, placeholder = "java", "Scenarios.java", "// SCENARIOS"
    scenario = "scenario({title}, () -> {{\n{body}\nToy.restart();\n}});"
    echo = "System.out.println({});\n"
    # Nothing may be collected before the scenario ends, since C would print that.
    bind = "var {name} = pinned({value});"
    show = "attempt(() -> show({value}));"
    do = "attempt(() -> {value});"
    none, enumerator, elements = "null", "{}", "{}"

    def value(self, node):
        value = super().value(node).replace("True", "true")
        return f"{value}L" if value.isdecimal() and int(value) >= 1 << 31 else value

    def field(self, name):
        return f"{camel(name)}()"

    def method(self, owner, name, arguments):
        name = name.replace("set_descriptors", "set")
        return f"{owner}.{camel(name)}({', '.join(arguments)})"

    def call(self, name, arguments):
        return f"Toy.{camel(name)}({arguments})"

    def helper(self, name, arguments):
        return f"{camel(name)}({arguments})"

    def argument(self, role, node):
        value = self.value(node)
        match role:
            case roles.Objects() | roles.InStrings() | roles.KernelArguments():
                return f"List.of({value})"
            case roles.InArray(element=element) if element.name == "toy_span":
                return f"List.of({value})"
            case roles.InNumber():
                return f"{value}f"
            case roles.InArray():
                return f"new int[] {{{value}}}"
            case roles.Value(type=type_) if type_.name == "short":
                return f"(short) {value}"
        return value
