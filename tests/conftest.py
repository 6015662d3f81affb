import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public files with known answers."""
    folder = os.environ.get("SLOPEWISE_REFERENCE_DATA")
    if not folder:
        pytest.skip("SLOPEWISE_REFERENCE_DATA is unset")
    return Path(folder)
