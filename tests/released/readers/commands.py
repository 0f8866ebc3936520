"""Prints what the `cudnngen` program takes, one fact a line."""

import runpy

import click


def parameter_facts(parameter):
    yield f"values: {0 if getattr(parameter, 'is_flag', False) else parameter.nargs}"
    if parameter.multiple:
        yield "may be repeated"
    if isinstance(parameter.default, str):
        yield f"defaults to {parameter.default}"
    for choice in getattr(parameter.type, "choices", ()):
        yield f"accepts {choice}"


def facts(command, context):
    path, parameters = context.command_path, command.get_params(context)
    arguments = [each for each in parameters if isinstance(each, click.Argument)]
    options = [each for each in parameters if isinstance(each, click.Option)]
    needed = [each.opts[0] for each in options if each.required]
    yield path, f"needs {sum(each.required for each in arguments)} arguments, {needed}"
    for position, argument in enumerate(arguments, 1):
        for fact in parameter_facts(argument):
            yield f"{path} argument {position}", fact
    for option in options:
        for flag in option.opts + option.secondary_opts:
            for fact in parameter_facts(option):
                yield f"{path} {flag}", fact
            for other in set(option.opts) - {flag}:
                yield f"{path} {flag}", f"is also {other}"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            child = command.get_command(context, name)
            yield from facts(child, click.Context(child, context, name))


def describe(program, *_, **__):
    context = click.Context(program, info_name="cudnngen", **program.context_settings)
    for item, fact in facts(program, context):
        print(item, fact, sep="\t")


if __name__ == "__main__":
    click.Command.main = describe  # Wherever the program keeps its commands.
    runpy.run_module("cudnngen", run_name="__main__")
