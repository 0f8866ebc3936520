"""From what the user asked for to an `Api`: find the files, then read them."""

from cudnngen.sources.loaded import Loaded
from cudnngen.sources.loading import load
from cudnngen.sources.releases import Release
from cudnngen.sources.source import Source
