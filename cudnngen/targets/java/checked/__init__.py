"""The checked layer of the Java target: the subpackage `checked`."""
