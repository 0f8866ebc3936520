"""The one place that writes files."""

from cudnngen.output.folder import Output, write
from cudnngen.output.manifest import Manifest, read_manifest
from cudnngen.output.named_file import STANDARD_OUTPUT, check_replaceable
from cudnngen.output.transaction import Changes, commit, remove_working_copies
