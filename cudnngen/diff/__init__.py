"""What changes between two APIs, and which lines of a user's code that affects."""

from cudnngen.diff.change_report import Report, report_on
from cudnngen.diff.sides import Side, load_release, load_side
