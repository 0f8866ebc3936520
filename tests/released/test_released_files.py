"""Files that a user stored with the release open whole, and mean what they did."""

import pytest

from tests.released.readings import READINGS
from tests.released.surfaces import assert_none, breaks, released


@pytest.mark.parametrize("label", READINGS)
def test_stored_file(label, work):
    assert_none(breaks(released("files", label), set(READINGS[label](work))))
