"""The default networks' one definition gives the same on NumPy as on PyTorch."""

import numpy as np
import pytest

import modiffae
from modiffae.model.autoencoder import Features
from modiffae.model.compact import CompactAutoencoder
from modiffae.model.numpy_layers import NumpyLayers
from modiffae.model.torch_layers import TorchLayers


def outputs_of(network, vectors, hidden):
    vectors, hidden = network.layers.float32(vectors), network.layers.xp.asarray(hidden)
    features = network.observe(vectors, hidden)
    z = network.encode(features)
    denoised = network.denoise(features, network.layers.float32([0.3, 4, 60]), z)
    decoded = network.decode(Features(features.values), z, steps=4).values
    return z, denoised, decoded, network.fill(vectors, hidden, z), *network.heads.predictions(z)


@pytest.mark.parametrize("name", ["exercises", "walking"])
def test_both_libraries_agree_in_single_precision(name):
    model, random = modiffae.load(name).trained, np.random.default_rng(0)
    ours = model.network
    theirs = CompactAutoencoder(model.body, model.attributes, ours.config, layers := TorchLayers())
    layers.take(ours.layers.arrays())
    vectors = ours.centre + ours.lift(random.normal(size=(3, len(ours.spread))) * ours.spread)
    hidden = random.uniform(size=(3, model.body.size)) < 0.2
    both = (outputs_of(network, vectors, hidden) for network in (ours, theirs))
    for own, other in zip(*both, strict=True):
        assert isinstance(own, np.ndarray) and own.dtype == np.float32
        np.testing.assert_allclose(own, other.numpy(), atol=2e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("operation", ["silu", "softmax", "layer_norm"])
def test_extreme_and_equal_values_give_what_pytorch_gives(operation):
    values = np.array([[-1e4, -100, 0, 100, 1e4], [2, 2, 2, 2, 2]], np.float32)
    ours, theirs = (
        getattr(layers, operation)(layers.float32(values))
        for layers in (NumpyLayers({}), TorchLayers())
    )
    np.testing.assert_allclose(ours, theirs.numpy(), atol=1e-6)
