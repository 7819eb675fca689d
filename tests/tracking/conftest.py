import pytest

from tests.tracking.watched import Watched


@pytest.fixture
def table():
    return Watched()
