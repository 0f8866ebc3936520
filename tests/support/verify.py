"""Generating and verifying in this process, which spares Python's start-up."""

from cudnngen.generation import Job, plan
from cudnngen.output import write
from cudnngen.verify import find_subjects, verify


def generate(target, folder, source):
    (result,) = plan([Job(target=target, output=folder, source=source, no_docs=True)])
    write([result.output])
    return result


def verified(folder, source):
    (subject,) = find_subjects(folder, source, (), ())
    return verify(subject)


def edit(file, *replacements):
    """Plant faults: each pair is a text that must be in the file, and its successor."""
    text = file.read_text("utf-8")
    for old, new in replacements:
        assert old in text, old
        text = text.replace(old, new)
    file.write_text(text, "utf-8")
