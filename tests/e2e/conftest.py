import pytest
from harness import Evocade


@pytest.fixture
def evocade(tmp_path):
    return Evocade(tmp_path)
