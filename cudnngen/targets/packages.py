"""What the package descriptions of the three languages share."""

import json
from collections.abc import Callable

from cudnngen.targets.bindings import Bindings


def toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def documents(bindings: Bindings, readme: Callable[[], str]) -> dict[str, str]:
    """A published package's README and licence. The user's README replaces ours."""
    if bindings.publish is None:
        return {}
    own = bindings.publish.documents
    return {"README.md": readme()} | {name: own[name].text for name in own}
