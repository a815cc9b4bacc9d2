import pytest

from support import cli


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Returns the path of one of the built-in samples, which is written when it is first asked
    for."""
    folder = tmp_path_factory.mktemp("samples")

    def path_of(name):
        path = folder / name
        if not path.exists():
            assert cli("sample", path.stem, "-o", path).returncode == 0
        return path

    return path_of


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("RANK", "WORLD_SIZE", "BATCHSCOPE_DEVICE"):
        monkeypatch.delenv(name, raising=False)
