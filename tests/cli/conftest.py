import pytest

import modiffae


@pytest.fixture
def squat(example, tmp_path):
    path = tmp_path / "squat.c3d"
    modiffae.write(example, path)
    return path


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
