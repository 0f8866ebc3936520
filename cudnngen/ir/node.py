"""The base classes of the IR.

They are msgspec's structs and not dataclasses, because a struct costs far less to
define, copy and hash, and msgspec can check one as it reads it from a snapshot.
"""

from typing import Self

from msgspec import Struct, structs


class Node(Struct, frozen=True, forbid_unknown_fields=True):
    def replace(self, **changes: object) -> Self:
        return structs.replace(self, **changes)


class Variant(Node, frozen=True, tag_field="kind", tag=str.lower):
    """One of several classes that a field may hold. A snapshot's "kind" says which."""
