"""The graph layer of the Java target: the subpackage `graph`."""
