"""Profiles: what is particular to one library and cannot be read from its C."""

from cudnngen.profiles.globs import matches
from cudnngen.profiles.profile import Profile
from cudnngen.profiles.reading import (
    DEFAULT_LIBRARY,
    builtin_profiles,
    library_of,
    profile_for_header,
    profile_named,
    read_profile,
)
