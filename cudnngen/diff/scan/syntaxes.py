"""The kinds of file that the scan reads, and what is a comment or a string in each."""

import re
from pathlib import PurePath
from typing import NamedTuple

from cudnngen.diff.effects import Language
from cudnngen.profiles import matches

DOUBLE_QUOTED = r'"(?:\\.|[^"\\\n])*+"'
SINGLE_QUOTED = r"'(?:\\.|[^'\\\n])*+'"
LONG_QUOTED = r'"(?:\\.|[^"\\])*+"'
TRIPLE_QUOTED = r'"""(?:\\.|[^\\])*?"""' + r"|'''(?:\\.|[^\\])*?'''"
# One character only, so that neither 1'000'000 nor a lifetime starts a string.
CHARACTER = r"'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
# Its R starts a word, but for a prefix, and so is not that of PRIxPTR"(".
CPP_RAW = r'R(?<![^\WuUL8]R)"(?P<mark>[^\s()\\"]{0,16})\(.*?\)(?P=mark)"'
RUST_RAW = r'r(?P<mark>#*)".*?"(?P=mark)'
BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
HASH_COMMENT = r"#[^\n]*"
# A template of a file, such as config.h.in, is read as that file.
TEMPLATES = (".in", ".tmpl", ".tpl", ".template")


class Syntax(NamedTuple):
    name: str
    language: Language  # The one by which a change is judged.
    files: str  # Globs over a name in lower case, with spaces between them.
    comments_and_strings: re.Pattern[str]
    is_build: bool = False  # It names the library's files, but not its declarations.


def lexer(comment: str, *strings: str) -> re.Pattern[str]:
    return re.compile(f"(?P<comment>{comment})|{'|'.join(strings)}", re.DOTALL)


def nested_comment(depth: int) -> str:
    inner = f"{nested_comment(depth - 1)}|" if depth else ""
    return rf"/\*(?:{inner}[^*]|\*(?!/))*+\*/"


PYTHONIC = lexer(HASH_COMMENT, TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED)
SHELL_LIKE = lexer(rf"(?<!\S){HASH_COMMENT}", DOUBLE_QUOTED, SINGLE_QUOTED)

C = Syntax(
    "c",
    "c",
    "*.c *.h *.cc *.hh *.cpp *.hpp *.cxx *.hxx *.c++ *.h++ *.cu *.cuh *.inl *.inc "
    "*.ipp *.tpp *.tcc *.txx *.mm *.cppm *.ixx *.hip",
    lexer(rf"//(?:\\\n|[^\n])*|{BLOCK_COMMENT}", CPP_RAW, DOUBLE_QUOTED, CHARACTER),
)
RUST = Syntax(
    "rust",
    "rust",
    "*.rs",
    lexer(rf"//[^\n]*|{nested_comment(4)}", RUST_RAW, LONG_QUOTED, CHARACTER),
)
JAVA = Syntax(
    "java",
    "java",
    "*.java",
    lexer(rf"//[^\n]*|{BLOCK_COMMENT}", TRIPLE_QUOTED, DOUBLE_QUOTED, CHARACTER),
)
PYTHON = Syntax("python", "python", "*.py *.pyi", PYTHONIC)
CYTHON = Syntax("cython", "c", "*.pyx *.pxd *.pxi", PYTHONIC)
CMAKE = Syntax(
    "cmake",
    "c",
    "cmakelists.txt *.cmake",
    lexer(rf"#\[(?P<mark>=*)\[.*?\](?P=mark)\]|{HASH_COMMENT}", LONG_QUOTED),
    is_build=True,
)
MAKE = Syntax(
    "make",
    "c",
    "makefile makefile.* gnumakefile makevars* *.mk *.mak *.make",
    lexer(rf"(?<!\\){HASH_COMMENT}", DOUBLE_QUOTED),
    is_build=True,
)
MESON = Syntax("meson", "c", "meson.build", PYTHONIC, is_build=True)
BAZEL = Syntax("bazel", "c", "build workspace *.build *.bazel *.bzl", PYTHONIC, True)
SCRIPT = Syntax(
    "script",
    "c",
    "*.sh *.bash *.bat *.ps1 *.yml *.yaml *.toml *.cfg *.pc configure.ac *.bazelrc "
    "dockerfile* *.dockerfile *requirements*.txt",
    SHELL_LIKE,
    is_build=True,
)
SYNTAXES = (C, RUST, JAVA, PYTHON, CYTHON, CMAKE, MAKE, MESON, BAZEL, SCRIPT)


def syntax_of(path: PurePath) -> Syntax | None:
    name = (path.stem if path.suffix in TEMPLATES else path.name).lower()
    return next((s for s in SYNTAXES if matches(name, s.files.split())), None)
