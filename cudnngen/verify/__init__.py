"""`cudnngen verify`: checking built bindings against the C compiler."""

from cudnngen.verify.subjects import find_subjects
from cudnngen.verify.verification import verify
