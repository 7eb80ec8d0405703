import os
import shlex

import pytest
from support import COHABIT, serving

os.environ.pop("COHABIT_TOKEN", None)
os.environ["COHABIT_COMMAND"] = shlex.join(COHABIT)


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="session")
def url(served):
    with serving("transport-small", "--out", str(served)) as server:
        yield server.url
