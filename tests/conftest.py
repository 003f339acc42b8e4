import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nppad():
    """The folder that holds NPPAD's runs as FOLDER/SEVERITY.csv."""
    folder = os.environ.get("NPPAD_DIR")
    if not folder:
        pytest.skip("set NPPAD_DIR to the folder of NPPAD's CSV runs to test on real recordings")
    return Path(folder)
