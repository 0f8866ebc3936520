"""Help with writing a profile. See docs/adding-a-library.md.

Only this package guesses, and all that it guesses is written as TOML comments.
"""

from cudnngen.drafting.draft import draft_of
from cudnngen.drafting.listings import raw_only_listing, safe_listing
