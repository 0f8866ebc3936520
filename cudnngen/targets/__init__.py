"""Targets: each is a package whose `render` turns `Bindings` into a `Project`."""

from cudnngen.targets.bindings import Bindings, Dependency, Project
from cudnngen.targets.registry import LANGUAGES, TARGETS, preload, render
