import sys

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Test workers already fill the cores."""
    threadpool_limits(1)


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as `__main__`, which a process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
