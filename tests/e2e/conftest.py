import os
import signal
import tempfile

import pytest
from harness import ENVIRONMENT, Evocade

# A shell's background job ignores SIGINT, and the scripts under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    cache = tempfile.TemporaryDirectory()  # for the builds of source games
    config.add_cleanup(cache.cleanup)
    os.environ["XDG_CACHE_HOME"] = ENVIRONMENT["XDG_CACHE_HOME"] = cache.name
    config.addinivalue_line("markers", "needs_root: run.sh runs it under sudo")


def pytest_runtest_setup(item):
    if item.get_closest_marker("needs_root") and os.geteuid() != 0:
        pytest.skip("needs root")


@pytest.fixture
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def evocade(tmp_path):
    return Evocade(tmp_path)
