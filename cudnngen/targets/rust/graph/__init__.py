"""The `graph` module of the checked crate."""
