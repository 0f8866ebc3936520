"""The command line. Exit status: 0 success, 1 a finding, 2 bad usage or input."""

from cudnngen.cli.commands import main
