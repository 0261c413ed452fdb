import shutil

import pytest
from toy_kernels import ToyGame


@pytest.fixture
def cold(tmp_path):
    return ToyGame(tmp_path)


@pytest.fixture(scope="session")
def full_cache(tmp_path_factory):
    game = ToyGame(tmp_path_factory.mktemp("toy"))
    game.run("ef.warm_up()")
    return game.cache


@pytest.fixture
def warm(cold, full_cache):
    shutil.copytree(full_cache, cold.cache)
    return cold
