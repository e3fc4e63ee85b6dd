"""Section 7: the networks and their losses."""

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from modiffae.model.autoencoder import Features
from modiffae.model.transformer import PUBLISHED_SIZES, PaperAutoencoder
from modiffae.training.paper_losses import paper_losses


@pytest.fixture
def network(body):
    torch.manual_seed(0)
    network = PaperAutoencoder(body, [], {**PUBLISHED_SIZES, "width": 16, "layers": 2})
    network.layers.eval()
    return network


def test_the_published_sizes_have_the_published_number_of_weights(body):
    with torch.device("meta"):
        network = PaperAutoencoder(body, [], PUBLISHED_SIZES)
    assert round(sum(each.numel() for each in network.layers.parameters()), -5) == 34_500_000


def test_sampling_takes_every_step_or_an_even_choice(network):
    every = network.sigmas()
    assert len(every) == 1000 and every == sorted(every, reverse=True)
    assert network.sigmas(4) == every[::333]
    assert network.sigmas(5000) == every


@pytest.mark.parametrize("gradients", [False, True], ids=["inference", "training"])
def test_padding_changes_nothing(network, turning, gradients):
    values, mask = network.features([turning(1.2)])
    assert values.shape == (1, 100, 231) and mask.sum() == 30
    bare, littered = Features(values[:, :30]), Features(values + 9 * ~mask[..., None], mask)
    with torch.set_grad_enabled(gradients):
        z = network.encode(bare)
        assert_close(network.encode(littered), z)
        assert_close(network.denoise(littered, 0.7, z)[:, :30], network.denoise(bare, 0.7, z))


@pytest.mark.parametrize(("seconds", "rate"), [(1.2, 50), (2, 120), (9, 30)])
def test_clips_come_back_whole_and_at_their_own_rate(network, turning, seconds, rate):
    clip = turning(seconds, rate)
    [back] = network.render(network.features([clip]), [clip])
    assert back.rate == rate
    np.testing.assert_allclose(back.points, clip.points, atol=1e-3)


def test_losses_of_a_known_error():
    # Three frames and one of padding; two markers, of which the first is down for one step.
    mask = torch.tensor([[True, True, True, False]])
    error = torch.tensor([1.0, 2, 4, 99])[None, :, None].expand(1, 4, 2)
    track = torch.tensor([0.0, 3, 5, 99])[None, :, None, None] * torch.eye(3)[:2]
    contacts = torch.zeros(1, 4, 2)
    contacts[0, 0, 0] = 1
    losses = paper_losses(0 * error + 7, error + 7, 0 * track + 1, track + 1, contacts, mask)
    expected = (2 * (1 + 4 + 16) / 3, 2 * (9 + 25) / 3, 9 / 2, 2 * (1 + 4) / 2)
    assert [float(each) for each in losses] == pytest.approx(expected)
    assert float(losses.total()) == pytest.approx(sum(expected))
