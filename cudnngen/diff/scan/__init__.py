"""`diff --scan`: finding the lines of a user's code that a change affects."""
