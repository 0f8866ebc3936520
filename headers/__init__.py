"""Stand-ins for the headers that cuDNN includes, and API snapshots."""
