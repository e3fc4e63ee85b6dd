"""What an edit costs by the paper's procedure, at the paper's size."""

import torch

from benchmarks.cases import PAPER_CALLS
from benchmarks.timing import Timing, once
from modiffae.api import load
from modiffae.cli.pool import cores
from modiffae.model.autoencoder import Features
from modiffae.model.transformer import PUBLISHED_SIZES, PaperAutoencoder


@torch.inference_mode()
def time_paper_edit(calls: int) -> Timing:
    """Only its decoder calls, which is kind to it. Untrained weights take as long as any."""
    torch.set_num_threads(cores())
    trained = load().trained
    network = PaperAutoencoder(trained.body, trained.attributes, PUBLISHED_SIZES)
    network.layers.eval()
    clip = Features(torch.randn(1, PUBLISHED_SIZES["frames"], network.pose.width))
    z, sigmas = network.encode(clip), network.sigmas()
    network.denoise(clip, sigmas[0], z)  # the first call is slow, and would be extrapolated too
    levels = [*reversed(sigmas), *sigmas][:calls]
    seconds = once(lambda: [network.denoise(clip, sigma, z).shape for sigma in levels])
    note = f"{len(levels):,} calls on {torch.get_num_threads()} threads"
    if len(levels) < PAPER_CALLS:
        note = f"extrapolated to {PAPER_CALLS:,} calls from {note}"
    return Timing(seconds * PAPER_CALLS / len(levels), note=note)
