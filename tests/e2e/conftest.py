import signal

import pytest
from harness import Evocade

# A shell's background job ignores SIGINT, and the scripts under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def evocade(tmp_path):
    return Evocade(tmp_path)
