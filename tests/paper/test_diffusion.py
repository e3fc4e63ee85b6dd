"""Sections 7.1 and 7.3."""

import math

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from modiffae.model.autoencoder import Features
from modiffae.model.cosine_schedule import cosine_sigmas, cosine_time
from modiffae.model.diffusion import ddim
from modiffae.model.transformer import PUBLISHED_SIZES, PaperAutoencoder

SPREAD = 0.5


def gaussian_denoiser(x, sigma, mean):
    """The best one for data drawn from N(mean, SPREAD²). Along its flow, x − mean grows as
    √(SPREAD² + σ²)."""
    return mean + (x - mean) * SPREAD**2 / (SPREAD**2 + sigma**2)


class GaussianAutoencoder(PaperAutoencoder):
    def denoise(self, noisy, sigma, z):
        return gaussian_denoiser(noisy.values, sigma, z)


def test_the_schedule_is_a_squared_cosine_with_a_finite_end():
    def signal(t):
        return math.cos((t / 1000 + 0.008) / 1.008 * math.pi / 2) ** 2

    alpha_bar = 1 / (1 + cosine_sigmas(1000) ** 2)
    for t in (1, 500, 999):
        assert alpha_bar[t - 1] == pytest.approx(signal(t) / signal(0))
    assert alpha_bar[-1] / alpha_bar[-2] == pytest.approx(0.001)


def test_a_noise_level_tells_its_timestep():
    times = 1000 * cosine_time(torch.tensor(cosine_sigmas(1000)).float())
    assert_close(times, torch.arange(1.0, 1001), atol=0.05, rtol=0)


def test_one_step_is_equations_32_to_34():
    before, after = 0.9, 0.6  # ᾱ
    x, clean = torch.tensor([1.0, -2.0]), torch.tensor([0.3, 0.1])
    noise = (x - before**0.5 * clean) / (1 - before) ** 0.5
    sigmas = [(1 / each - 1) ** 0.5 for each in (before, after)]
    stepped = after**0.5 * ddim(lambda x, sigma: clean, x / before**0.5, sigmas)
    assert_close(stepped, after**0.5 * clean + (1 - after) ** 0.5 * noise)


def test_ddim_nears_the_exact_flow_in_proportion_to_its_steps():
    def error(steps):
        sigmas = np.geomspace(0.01, 50, steps).tolist()
        end = ddim(lambda x, sigma: gaussian_denoiser(x, sigma, 2.0), torch.tensor(3.0), sigmas)
        return abs(float(end - 2) * math.hypot(SPREAD, 0.01) / math.hypot(SPREAD, 50) - 1)

    assert error(1000) < 0.003
    assert error(100) / error(1000) == pytest.approx(10, rel=0.1)


def test_inversion_finds_the_noise_and_decoding_carries_it_to_another_z(body):
    network = GaussianAutoencoder(body, [], {**PUBLISHED_SIZES, "width": 4, "layers": 1})
    noise, z = torch.tensor([-1.5, 0.2, 1.0], dtype=torch.float64), torch.tensor(2.0)
    stochastic = network.invert(Features(z + SPREAD * noise), z)
    assert_close(stochastic.values, noise, atol=0.01, rtol=0)
    for mean in (z, z + 3):
        decoded = network.decode(stochastic, mean).values
        assert_close(decoded, mean + SPREAD * noise, atol=0.01, rtol=0)
