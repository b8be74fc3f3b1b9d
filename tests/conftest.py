import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from zpar_py.formats import read, write

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    # The tests that use `tmp_path` overwrite their files for each example.
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, laid out as `<corpus>/<split>.<extension>.gz`."""
    if not os.environ.get("ZPAR_PY_DATA"):
        pytest.skip("set ZPAR_PY_DATA to the folder of corpora")
    return Path(os.environ["ZPAR_PY_DATA"])


@pytest.fixture
def parsed(tmp_path):
    """A function from the content of a file to its sentences. The file is named `input`."""

    def parse(content, format, **options):
        path = tmp_path / "input"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read(path, format, **options))

    return parse


@pytest.fixture
def written(tmp_path):
    """A function from results to the content of the file that they make."""

    def render(results, format):
        write(results, tmp_path / "output", format)
        return (tmp_path / "output").read_bytes().decode()

    return render
