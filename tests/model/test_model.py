import json
import shutil

import numpy as np
import pytest
import torch

import modiffae
from modiffae.data.attributes import Attribute
from modiffae.model.description import FORMAT_VERSION, model_folder
from modiffae.model.diffusion import decode_difference, spherical_blend
from modiffae.model.heads import Heads
from modiffae.model.regression import LabelRegression
from modiffae.model.store import save_model
from modiffae.model.torch_layers import TorchLayers
from modiffae.training.default_recipe import heads_loss

KIND = Attribute("kind", "categorical", ("a", "b"))
SIDE = Attribute("side", "categorical", ("left", "right"))
SIZE = Attribute("size", "numeric")


def gaussian_denoiser(x, sigma, z):
    """Exact for clips drawn from N(z, 1)."""
    return z + (x - z) / (1 + sigma**2)


def test_the_difference_is_the_move_of_the_mean_and_nothing_for_no_move():
    x, z, move = np.random.default_rng(0).normal(size=(3, 5, 4))
    still, moved = decode_difference(gaussian_denoiser, x, z, np.stack([z, z + move]), (200, 8, 1))
    assert not still.any()
    assert np.allclose(moved, move, atol=1e-3)


def test_a_spherical_blend_keeps_the_length_of_noise():
    first, second = np.eye(2)
    assert spherical_blend(first, second, 0.5).tolist() == pytest.approx([0.5**0.5] * 2)
    assert spherical_blend(first, second, 1).tolist() == pytest.approx([0, 1], abs=1e-6)


def test_seen_combinations_get_their_mean_and_others_the_sum_of_effects():
    codes = np.repeat([[0.0, 0], [0, 1], [1, 0]], 20, 0)
    combinations = LabelRegression.of([KIND, SIDE], codes)
    effects = combinations.fit(codes, codes @ [[10.0], [1.0]] + 100)
    means = combinations.design_matrix(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])) @ effects
    assert means.ravel()[:3] == pytest.approx([100, 101, 110], abs=0.05)
    assert means[3, 0] == pytest.approx(111, abs=0.6)  # the ridge shrinks what it has to infer


def test_each_combination_has_its_own_slope_along_a_scale():
    codes = np.column_stack([np.repeat([0, 1], 50), np.tile(np.linspace(0, 1, 50), 2)])
    combinations = LabelRegression.of([KIND, SIZE], codes)
    effects = combinations.fit(codes, (codes[:, 1] * np.where(codes[:, 0], -2, 4))[:, None])
    ends = combinations.design_matrix(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])) @ effects
    assert ends.ravel() == pytest.approx([0, 4, 0, -2], abs=0.05)


def test_blank_labels_cost_the_heads_nothing():
    heads, z = Heads([KIND, SIZE], 3, TorchLayers()), torch.eye(3)
    codes = torch.tensor([[0, 0.5], [1, 0.1], [torch.nan, torch.nan]])
    assert heads_loss(heads, z, codes).item() == pytest.approx(
        heads_loss(heads, z[:2], codes[:2]).item()
    )


def test_the_packaged_model_is_small_and_saves_as_it_loads(tmp_path):
    packaged = model_folder(None)
    assert sum(path.stat().st_size for path in packaged.iterdir()) < 10_000_000
    save_model(modiffae.load().trained, tmp_path)
    saved, shipped = (
        json.loads((each / "model.json").read_text()) for each in (tmp_path, packaged)
    )
    assert saved == shipped and saved["format_version"] == FORMAT_VERSION


def resized(described, **sizes):
    return described | {"network": described["network"] | sizes}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda described: described | {"format_version": FORMAT_VERSION + 1}, "upgrade it"),
        (lambda described: described | {"weights": "../other.safetensors"}, "are missing"),
        (lambda described: described | {"recipe": "os.system"}, "is damaged"),
        (lambda described: described | {"novelty": {"type": "Path", "fields": {}}}, "is damaged"),
        (lambda described: described | {"attributes": described["attributes"][:1]}, "is damaged"),
        (lambda described: described | {"network": {"width": 10**9}}, "is damaged"),
        (lambda described: resized(described, width=10**9), "has the shape"),
        (lambda described: resized(described, components=10**9), "has the shape"),
        (lambda described: resized(described, blocks=2), "has no blocks.2"),
        (lambda described: resized(described, blocks=10**9), "is damaged"),
        (lambda described: [], "is damaged"),
    ],
)
def test_a_changed_description_is_refused(tmp_path, change, cause):
    path = shutil.copytree(model_folder(None), tmp_path / "model") / "model.json"
    path.write_text(json.dumps(change(json.loads(path.read_text()))))
    with pytest.raises(modiffae.ModiffaeError, match=cause):
        modiffae.load(path.parent)


def test_one_wrong_byte_in_the_weights_is_noticed(tmp_path):
    [path] = shutil.copytree(model_folder(None), tmp_path / "model").glob("*.safetensors")
    content = bytearray(path.read_bytes())
    content[-1000] ^= 1
    path.write_bytes(content)
    with pytest.raises(modiffae.ModiffaeError, match="checksum"):
        modiffae.load(path.parent)
