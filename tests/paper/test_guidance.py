"""Section 8, on heads whose answers can be worked out by hand."""

import math

import pytest
import torch
from paper.reading import codes_read
from torch.testing import assert_close

from modiffae.data.attributes import Attribute
from modiffae.editing import guided_editor as guided
from modiffae.model.sigmoid_heads import SigmoidHeads
from modiffae.model.torch_layers import TorchLayers
from modiffae.training.paper_recipe import fit_heads

NAN = math.nan
ATTRIBUTES = (
    Attribute("move", "categorical", ("a", "b")),
    Attribute("level", "ordered", ("low", "middle", "high")),
    Attribute("depth", "numeric"),
)
pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture
def heads():
    """Each attribute reads one number of a z of four, so λ = 1 moves that number by 2."""
    heads = SigmoidHeads(ATTRIBUTES, 4, TorchLayers())
    heads.layers.requires_grad_(False)
    heads.linear.weight.copy_(torch.eye(4)[[0, 0, 1, 2]] * torch.tensor([[-3], [3], [1], [1]]))
    heads.linear.bias.zero_()
    return heads


def test_the_direction_is_the_targets_row_in_standardised_space(heads):
    heads.spread.copy_(torch.tensor([10.0, 5, 1, 1]))
    z = torch.zeros(2, 4)
    categories = guided.head_direction(heads, z, 0, torch.tensor([0.0, 1.0]))
    assert categories.tolist() == [[-20, 0, 0, 0], [20, 0, 0, 0]]
    levels = guided.head_direction(heads, z, 1, torch.tensor([0.0, 1.0]))
    assert levels.tolist() == [[0, -10, 0, 0], [0, 10, 0, 0]]


@pytest.mark.parametrize("start", [0.0, -6.0], ids=["undecided", "flat at first"])
def test_convergence_is_where_the_sigmoid_levels_out(heads, start):
    z, move = torch.tensor([[start, 0, 0, 0]]), torch.tensor([[2.0, 0, 0, 0]])
    # The probability is p = sigmoid(3·start + 6λ), with the slope 6·p·(1 − p).
    p = 0.5 + math.sqrt(0.25 - guided.CONVERGED / guided.PROBE_STEP / 6)
    expected = (math.log(p / (1 - p)) - 3 * start) / 6
    found = guided.point_of_convergence(heads, z, move)
    assert float(found) == pytest.approx(expected, abs=guided.PROBE_STEP)


def test_each_clip_reaches_its_own_targets_and_keeps_the_rest(heads):
    z = torch.tensor([[-2.0, 1, -1, 5]]).repeat(4, 1)
    targets = torch.tensor([[1, NAN, NAN], [NAN, 0.5, NAN], [1, NAN, 0.8], [NAN, NAN, NAN]])
    edited = guided.guide(heads, z, targets)
    expected = torch.where(targets.isnan(), codes_read(heads, z), targets)
    assert_close(codes_read(heads, edited), expected, atol=0.005, rtol=0)
    assert float(edited[2, 2]) == pytest.approx(math.log(0.8 / 0.2), abs=0.02)
    assert_close(edited[3], z[3])


def test_the_search_stops_where_it_costs_another_attribute_as_much_as_it_gains(heads):
    heads.linear.weight[2, 0] = 0.5
    edited = guided.guide(heads, torch.tensor([[-2.0, 1, 0, 0]]), torch.tensor([[1, NAN, NAN]]))
    move, level = (3 * edited[0, 0]).sigmoid(), (0.5 * edited[0, 0] + 1).sigmoid()
    assert move > 0.9
    assert float(3 * move * (1 - move)) == pytest.approx(float(0.5 * level * (1 - level)), rel=0.05)


def test_heads_are_fitted_whatever_the_scale_of_z_and_despite_blanks():
    standard = torch.randn(300, 4, generator=torch.Generator().manual_seed(0))
    standard[:, 0] += standard[:, 0].sign()
    codes = torch.column_stack([standard[:, 0] > 0, standard[:, 1:3].sigmoid()])
    z = 50 + standard * torch.tensor([0.01, 100, 1, 0])
    partly_blank = codes.clone()
    partly_blank[::3, 0] = partly_blank[1::3, 1:] = NAN
    heads = SigmoidHeads(ATTRIBUTES, 4, TorchLayers())
    fit_heads(heads, z, partly_blank)
    assert_close(codes_read(heads, z), codes, atol=0.02, rtol=0)
