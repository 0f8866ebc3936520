"""The checked layer of the Python target: the subpackage `checked`."""
