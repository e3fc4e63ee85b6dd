import pytest

from modiffae.api import Model
from modiffae.training.run import Settings, train

TOY = {"components": 24, "width": 48, "latent": 12, "blocks": 1, "batch": 64}


@pytest.fixture(scope="package")
def toy_model(tmp_path_factory):
    """Train a small model; gives it and its folder."""

    def make(data, table, steps=200, **settings):
        folder = tmp_path_factory.mktemp("model")
        chosen = Settings(labels=table, steps=steps, sizes=TOY, **settings)
        return Model(train(data, folder, chosen)), folder

    return make
