"""The paper's four losses (section 7.4)."""

from typing import NamedTuple

from torch import Tensor


class Losses(NamedTuple):
    """Each is a squared norm for one frame or step, averaged over a clip and then over clips."""

    simple: Tensor  # eq. 35
    position: Tensor  # eq. 37
    foot: Tensor  # eq. 38
    velocity: Tensor  # eq. 39

    def total(self) -> Tensor:
        """Eq. 40, with the published weights, which are all 1."""
        return self.simple + self.position + self.foot + self.velocity


def paper_losses(
    clean: Tensor,
    predicted: Tensor,
    positions: Tensor,
    predicted_positions: Tensor,
    contacts: Tensor,
    mask: Tensor,
) -> Losses:
    """Features are (clips, frames, width) and positions (clips, frames, markers, 3) in metres.

    `contacts` (clips, frames, markers) is 1 where a foot marker stays on the floor until the next
    frame. `mask` (clips, frames) is False in the padding, which follows the clip.
    """
    error = predicted - clean
    sliding = predicted_positions.diff(dim=1) * contacts[:, :-1, :, None]
    return Losses(
        simple=_mean_square(error, mask),
        position=_mean_square(predicted_positions - positions, mask),
        foot=_mean_square(sliding, mask[:, 1:]),
        velocity=_mean_square(error.diff(dim=1), mask[:, 1:]),
    )


def _mean_square(differences: Tensor, counted: Tensor) -> Tensor:
    squares = differences.square().flatten(2).sum(2)
    return ((squares * counted).sum(1) / counted.sum(1).clamp(min=1)).mean()
