"""Random C projects, in which each line compiles or fails by itself."""

import itertools
import random

OPTIONS = ("OPTION_A", "OPTION_B")
SIGNS = ("<", "<=", ">", ">=", "==", "!=")
VERSIONS = (7000, 8907, 9000, 90000, "0x15F90", "91900L")
HELPERS = """\
#ifndef HELPERS_H
#define HELPERS_H
#include <cudnn.h>
#define AT_LEAST(a, b) (CUDNN_MAJOR > (a) || CUDNN_MAJOR == (a) && CUDNN_MINOR >= (b))
#define PACKED(a, b) ((a) * 1000 + (b) * 100)
#define OURS CUDNN_VERSION
#define CALL(name) cudnn##name
#define JOIN(a, b) a##b
#define JOINED(name) JOIN(cudnn, name)
#define SINCE(...) AT_LEAST(__VA_ARGS__)
#define FROM SINCE
#endif
"""


class Program:
    """One source file, and a header of its own that sets macros by the release."""

    def __init__(self, seed, old, new, elsewhere):
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        # The scan takes options to be unrelated, so each is tested once at most.
        self.options = list(OPTIONS)
        self.flags = []
        self.headers = [*old.files[:-1], *new.files[:-1]]
        lost = [each for each in old.functions if each.name not in new.names]
        self.lost = [each.name for each in lost]
        self.lost_types = [
            each.name
            for each in old.typedefs
            if each.name.endswith("_t") and each.name not in new.names
        ]
        self.lost_values = sorted(
            {each.name for each in (*old.constants, *old.enumerators)} - new.names
        )
        self.kept = [each.name for each in old.functions if each.name in new.names]
        self.elsewhere = sorted(elsewhere)

    def files(self, stem):
        header = ["#pragma once", '#include "helpers.h"']
        header += [line for _ in range(3) for line in self.flag()]
        body = [f'#include "{stem}.h"', *self.shim(), *self.block(0, 14)]
        # gcc stops at a missing header, so that comes last.
        body += self.branches(lambda: [f"#include <{self.pick(self.headers)}>"], True)
        return {
            f"{stem}.h": "\n".join([*header, ""]),
            f"{stem}.c": "\n".join([*body, ""]),
        }

    def pick(self, choices):
        return self.random.choice(choices)

    def flag(self):
        # One that only `#if 0` defines would be an option, which no build here sets.
        name, test = f"FLAG_{next(self.numbers)}", f"CUDNN_MAJOR && ({self.test(1)})"
        zero = f"#define {name} 0"
        definition = self.pick(
            [
                [f"#if {test}", f"#define {name} 1", "#endif"],
                [f"#if {test}", f"# define {name} 2", "#else", zero, "#endif"],
                [f"#define {name} 1", f"#if {test}", f"#undef {name}", "#endif"],
                [f"#define {name} (CUDNN_MAJOR {self.pick(SIGNS)} 9)"],
            ]
        )
        self.flags.append(name)
        return definition

    def shim(self):
        """Stand-ins for a function and a type that the new release lacks."""
        function, type_ = self.pick(self.lost), self.pick(self.lost_types)
        self.lost += [function] * 10
        stand_in = self.pick(
            [
                f"static int {function}(void) {{ return 0; }}",
                f"#define {function} cudnnCreate",
            ]
        )
        newer = self.pick(["CUDNN_MAJOR >= 9", "AT_LEAST(9, 5)", "CUDNN_MAJOR > 9"])
        return [f"#if {newer}", stand_in, f"typedef void *{type_};", "#endif"]

    def test(self, depth):
        sign, pick = self.pick(SIGNS), self.pick
        if depth < 2 and self.random.random() < 0.4:
            a, b, c = (self.test(depth + 1) for _ in range(3))
            forms = [
                f"{a} && {b}",
                f"({a} || {b})",
                f"!({a})",
                f"(({a}) ? ({b}) : ({c}))",
            ]
            return pick([*forms, f"{a} || {b} && {c}", f"{a} /* || 1 */ \\\n && {b}"])
        return pick(
            [
                f"CUDNN_VERSION {sign} {pick(VERSIONS)}",
                f"{pick([7, 8, 9, 10])} {sign} CUDNN_MAJOR",
                f"CUDNN_MAJOR * 10 + CUDNN_MINOR % 10 {sign} {pick([89, 90, 99])}",
                f"(CUDNN_VERSION / 1000 - 9) << 1 {sign} 0",
                f"{pick(['AT_LEAST', 'FROM'])}({pick([7, 8, 9])}, {pick([0, 5, 9])})",
                f"OURS {sign} PACKED({pick([8, 9])}, {pick([0, 9])})",
                f"defined({pick([*self.lost_values, 'CUDNN_VERSION', self.lost[0]])})",
                f"!defined {pick(['CUDNN_STATUS_CATEGORY', 'cudnnCreate'])}",
                # gcc lets a missing header be included after a test of that spelling.
                f"__has_include(<./{pick(self.headers)}>)",
                pick(["0", "1", *self.flags]),
                f"defined({pick(['HELPERS_H', *self.flags])})",
            ]
        )

    def condition(self):
        if self.options and self.random.random() < 0.15:
            joint = self.pick(["&&", "||"])
            return f"defined({self.options.pop()}) {joint} ({self.test(0)})"
        return self.test(0)

    def branches(self, lines, is_last=False):
        test = self.test if is_last else lambda _: self.condition()
        opening = self.pick(
            [f"#if {test(0)}"] * 4 + [f"#ifndef {self.pick(self.flags)}"]
        )
        result = [opening, *lines()]
        for _ in range(self.pick([0, 0, 1, 2])):
            result += [f"#  elif {test(0)}", *lines()]
        if self.random.random() < 0.6:
            result += ["#else", *lines()]
        return [*result, "#endif"]

    def block(self, depth, length):
        lines = []
        for _ in range(length):
            if depth < 3 and self.random.random() < 0.45:
                lines += self.branches(lambda: self.block(depth + 1, 2))
            else:
                lines.append(self.statement())
        return lines

    def statement(self):
        pick, name = self.pick, f"item{next(self.numbers)}"
        lost = pick(self.lost)
        inside = pick(
            [
                f"(void){lost};",
                f"(void){pick(self.lost_values)};",
                f"(void)sizeof({pick(self.lost_types)});",
                f"(void){pick(['CALL', 'JOINED'])}({lost.removeprefix('cudnn')});",
                f"(void)JOIN({lost[:9]}, {lost[9:]});",
                f"(void){lost[:9]}\\\n{lost[9:]};",
                f"int {lost} = 0; (void){lost};",
                f"(void){pick(self.kept)};",
                f"(void){pick(self.elsewhere)};",
                f"struct cudnnPersistentRNNPlan *p; int my_{lost}, {lost}2;",
                f'/* {lost} */ (void)"{lost}"; (void)\'"\'; // {lost}\n',
                f'(void)\'"\'; (void)"/*"; (void){lost}; (void)"*/";',
            ]
        )
        function = f"void {name}(void) {{ {inside} }}"
        assertion = f'_Static_assert(CUDNN_MAJOR {pick(SIGNS)} 8, "no");'
        member = f"struct {name} {{ int (*{lost})(void); }};"
        return pick([function] * 10 + [f"#error not {lost}", assertion, member])
