"""How `verify` builds and drives the bindings of each language."""
