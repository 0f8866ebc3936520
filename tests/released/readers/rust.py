"""Turns a crate's rustdoc into probes: lines that compile while an item is as it was.

Only the rebuild reads rustdoc. The tests just compile the probes, so the layout of the
crate's source does not matter, and a wider generic passes.
"""

import html
import re

DECLARATION = r'<pre class="rust item-decl">(.*?)</pre>'
HEADING = r'<h[34] class="code-header">(.*?)</h[34]>'
FUNCTION = r"pub (const )?(unsafe )?fn ((?:r#)?\w+)(<.*?>)?\((.*)"
UNSTABLE = {"Freeze", "StructuralPartialEq", "UnsafeUnpin"}
TRAITS = {
    "Debug": "std::fmt::Debug",
    "Display": "std::fmt::Display",
    "Error": "std::error::Error",
    "Hash": "std::hash::Hash",
    "RefUnwindSafe": "std::panic::RefUnwindSafe",
    "UnwindSafe": "std::panic::UnwindSafe",
}


def plain(markup):
    markup = re.sub(r"<summary.*?</summary>", "", markup)
    text = " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())
    return re.sub(r",? \)", ")", text.replace("( ", "("))


def split_list(text):
    """The entries before the closing bracket, and what follows it."""
    entries, depth, start = [], 0, 0
    for found in re.finditer(r"->|[][(){}<>,]", text):
        depth += (found[0] in "([{<") - (found[0] in ")]}>")
        if depth < 0 or (depth == 0 and found[0] == ","):
            entries.append(text[start : found.start()].strip())
            start = found.end()
        if depth < 0:
            break
    return list(filter(None, entries)), text[start:]


def function_probe(path, declaration):
    const, unsafe, _, generics, rest = re.match(FUNCTION, declaration).groups("")
    parameters, result = split_list(rest)
    types = [each.split(": ", 1)[-1].replace("self", "Self") for each in parameters]
    names = [f"a{position}" for position in range(len(types))]
    call = f"{path}({', '.join(names)})"
    # A call shows whether it is unsafe. A pointer shows its types without coercion.
    body = f"unsafe {{ {call} }}" if unsafe else call
    if not generics and "impl " not in rest:
        body = f"let _: {unsafe}fn({', '.join(types)}){result} = {path}; {body}"
    typed = ", ".join(map(": ".join, zip(names, types, strict=True)))
    return f"{const}fn probe{generics}({typed}){result} {{ {body} }}"


def field_probes(path, declaration):
    fields = []
    if found := re.search(r"\(pub (.*)\);", declaration):
        yield path, f"const _: fn({found[1]}) -> {path} = {path};"
    if "{" in declaration:
        entries, _ = split_list(declaration.partition("{")[2])
        fields = [e[4:].split(": ", 1) for e in entries if e.startswith("pub ")]
    for name, kind in fields:
        body = f"{{ std::ptr::addr_of!(it.{name}) }}"
        yield f"{path}.{name}", f"unsafe fn probe(it: &{path}) -> *const {kind} {body}"
    if fields and "pub struct" in declaration and "private fields" not in declaration:
        pattern = ", ".join(f"{name}: _" for name, _ in fields)
        yield path, f"fn probe({path} {{ {pattern} }}: {path}) {{}}"


def variant_probes(path, declaration):
    variants, _ = split_list(declaration.partition("{")[2])
    for variant in variants:
        name = re.sub(r"#\[.*?\]", "", variant).split()[0]
        fields = "".join(f"{each}: _, " for each in re.findall(r"(\w+): ", variant))
        pattern = f"{path}::{name} {{ {fields}.. }}"
        yield f"{path}::{name}", f"fn probe(it: {path}) {{ matches!(it, {pattern}); }}"


def member_probes(path, headings):
    for heading in headings:
        heading = re.sub(r"\bSelf\b", path, heading)
        if found := re.match(FUNCTION, heading):
            member = f"{path}::{found[3]}"
            yield member, function_probe(member, heading).replace("Self", path)
        elif found := re.match(r"pub const (\w+): (\S+)", heading):
            yield f"{path}::{found[1]}", f"const _: {found[2]} = {path}::{found[1]};"
        elif found := re.fullmatch(r"impl (!?)(\S+) for \w+", heading):
            lacks, trait = found.groups()
            if lacks and trait in ("Send", "Sync"):
                yield path, f"lacks!({path}: {trait});"
            elif not lacks and trait not in UNSTABLE:
                yield path, f"fn probe() where {path}: {TRAITS.get(trait, trait)} {{}}"


def page_probes(path, kind, page):
    page = page.partition('id="blanket-implementations"')[0]
    declaration = plain(re.search(DECLARATION, page, re.S)[1])
    yield path, f"use {path};"
    if kind == "fn":
        yield path, function_probe(path, declaration[declaration.index("pub ") :])
    elif kind == "constant":
        declared = re.search(r": (.*?)( = |;$)", declaration)[1]
        yield path, f"const _: {declared} = {path};"
    elif kind == "type" and (found := re.search(r"type \w+ = (.*);", declaration)):
        yield path, f"fn probe(it: *mut {path}) -> *mut {found[1]} {{ it }}"
    elif kind in ("struct", "union", "enum"):
        yield from (variant_probes if kind == "enum" else field_probes)(
            path, declaration
        )
        yield from member_probes(path, map(plain, re.findall(HEADING, page, re.S)))


def probes(folder):
    """`folder` holds the pages of one crate."""
    listing = (folder / "all.html").read_text("utf-8")
    for file, kind, name in re.findall(
        r'href="((?:\w+/)*(\w+)\.\w+\.html)">(.*?)<', listing
    ):
        page = (folder / file).read_text("utf-8")
        yield from page_probes(f"{folder.name}::{name}", kind, page)
    index = (folder / "index.html").read_text("utf-8")
    for name in re.findall(r'id="reexport\.(\w+)', index):
        yield f"{folder.name}::{name}", f"use {folder.name}::{name};"
