"""The paper's edit (section 8): move z along a head's weights, and decode from the clip's x_T."""

from collections.abc import Sequence

import torch
from torch import Tensor

from modiffae.editing.direction import Direction
from modiffae.editing.editor import Editor
from modiffae.editing.encoding import EncodedClip
from modiffae.features.clip import Clip
from modiffae.model.sigmoid_heads import SigmoidHeads
from modiffae.model.trained import Trained
from modiffae.model.transformer import PaperAutoencoder

# λ = 1 moves the numbers of z by one standard deviation each, in the root mean square.
PROBE_STEP = 0.02
FURTHEST = 8.0  # where predictions that still creep are taken to have converged
CONVERGED = 1e-3  # the most that a prediction then changes in one step
_CANDIDATES = 400


class GuidedEditor(Editor):
    network = PaperAutoencoder
    affordable = 40  # each calls a large network 2,000 times

    @torch.inference_mode()
    def edit(
        self,
        model: Trained,
        clips: Sequence[EncodedClip],
        direction: Direction,
        strength: float,
        keep_timing: bool,
    ) -> list[Clip]:
        """The networks map frame to frame, so the duration stays whatever `keep_timing` says."""
        network, sources = model.network, [one.clip for one in clips]
        assert isinstance(network, PaperAutoencoder)
        features = network.features(sources)
        z = network.encode(features)
        edited = z.lerp(guide(network.heads, z, torch.from_numpy(direction.asked).to(z)), strength)
        return network.render(network.decode(network.invert(features, z), edited), sources)


def guide(heads: SigmoidHeads, z: Tensor, targets: Tensor) -> Tensor:
    """`z` (clips, latent) moved towards `targets` (clips, attributes), one attribute after the
    other. Each search also holds the others: at their targets, or at their first reading."""
    z, goals = z.clone(), heads.predictions(z)
    for at, codes in enumerate(targets.T):
        asked = codes.isfinite()
        if asked.any():
            goals[at][asked] = heads.ideal(at, codes[asked])
            move = head_direction(heads, z[asked], at, codes[asked])
            lambdas = search(heads, z[asked], move, [goal[asked] for goal in goals])
            z[asked] += lambdas[:, None] * move
    return z


def head_direction(heads: SigmoidHeads, z: Tensor, at: int, codes: Tensor) -> Tensor:
    """The change (clips, latent) of `z` for λ = 1, which is √latent·w/‖w‖ once standardised.

    w is the row of the category in `codes` (clips,), or the scale's row pointing at that code.
    """
    wanted = heads.ideal(at, codes)
    choice = wanted if heads.categorical[at] else (wanted - heads.predictions(z)[at]).sign()
    rows = heads.linear.weight.split(heads.widths)[at]
    return z.shape[1] ** 0.5 * torch.nn.functional.normalize(choice @ rows) * heads.spread


def point_of_convergence(heads: SigmoidHeads, z: Tensor, move: Tensor) -> Tensor:
    """λmax (clips,): the end of the last step that changes a prediction. The first step that
    changes none would not do, as a confident head is flat at the start too."""
    lambdas = torch.arange(0, FURTHEST + PROBE_STEP / 2, PROBE_STEP, device=z.device)[:, None]
    predictions = torch.cat(heads.predictions(z + lambdas[..., None] * move), -1)
    changing = predictions.diff(dim=0).abs().amax(-1) > CONVERGED
    return (lambdas[1:] * changing).amax(0)


def search(heads: SigmoidHeads, z: Tensor, move: Tensor, goals: Sequence[Tensor]) -> Tensor:
    """The λ (clips,) from 0 to λmax whose predictions lie closest to `goals`, on average over the
    attributes. Each counts from 0 to 1: as probability out of place, or as a share of its scale."""
    shares = torch.linspace(0, 1, _CANDIDATES + 1, device=z.device)
    furthest = point_of_convergence(heads, z, move)
    predictions = heads.predictions(z + (shares[:, None] * furthest)[..., None] * move)
    distances = [
        (prediction - goal).abs().sum(-1) / (2 if named else 1)
        for prediction, goal, named in zip(predictions, goals, heads.categorical, strict=True)
    ]
    return shares[torch.stack(distances).mean(0).argmin(0)] * furthest
