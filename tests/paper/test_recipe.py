"""The whole recipe at toy size, on real clips."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from paper.reading import codes_read

import modiffae
from modiffae.data.labels import read_labels
from modiffae.editing import generating
from modiffae.errors import ModiffaeError
from modiffae.training.corpus import load_corpus
from modiffae.training.examples import as_recorded
from modiffae.training.paper_recipe import PaperRecipe
from modiffae.training.run import Settings, train

TOY = {"width": 32, "layers": 1, "heads": 1, "rate": 8, "frames": 24, "diffusion_steps": 8}


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    """Holds a few clips with their labels, and the cache."""
    folder = tmp_path_factory.mktemp("paper")
    table = pd.read_csv(data / "rehab" / "labels.csv").drop(columns="form")
    table = table[table.file.str.fullmatch(r"s0[12]/(deep_squat|shoulder_abduction)_c.*0[1-4].c3d")]
    for name in table.file:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes((data / "rehab" / name).read_bytes())
    table.to_csv(folder / "labels.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MODIFFAE_CACHE", str(folder / "cache"))
        yield folder


@pytest.fixture(scope="module")
def examples(folder, body):
    table = read_labels(folder, None)
    return as_recorded(load_corpus(table.rows, body), table.attributes)


@pytest.fixture(scope="module")
def trained(folder):
    sizes = {**TOY, "batch": 8, "learning_rate_multiple": 100}
    return train(folder, folder / "model", Settings(recipe="paper", steps=200, sizes=sizes))


@pytest.fixture(scope="module")
def model(folder, trained):
    return modiffae.load(folder / "model")


@pytest.fixture(scope="module")
def squat(folder):
    return modiffae.read(folder / "s01/deep_squat_correct_02.c3d")


@pytest.fixture(scope="module")
def abduction(folder):
    return modiffae.read(folder / "s01/shoulder_abduction_correct_02.c3d")


def apart(first, second):
    return np.linalg.norm(first.positions - second.positions, axis=-1).mean()


def test_the_encoder_learns_at_a_tenth_of_the_rate_and_the_heads_not_at_all(examples):
    recipe = PaperRecipe(examples, TOY)
    assert (recipe.steps, recipe.batch_size) == (750_000, 64)
    groups = recipe.optimizer().param_groups
    rates = {each: group["lr"] for group in groups for each in group["params"]}
    recipe(*recipe.draw(2)).backward()
    for name, each in recipe.layers.named_parameters():
        expected = {"encoder": 1e-5, "decoder": 1e-4, "heads": None}[name.split(".")[0]]
        assert rates.get(each) == expected
        assert each.grad.isfinite().all() if expected else each.grad is None


def test_the_loss_compiles_as_one_graph(examples):
    recipe = PaperRecipe(examples, TOY)
    batch, losses = recipe.draw(2), []
    for loss_of in (recipe, torch.compile(recipe, backend="eager", fullgraph=True)):
        torch.manual_seed(0)
        losses.append(loss_of(*batch))
    torch.testing.assert_close(*losses)


def test_only_feet_touch_the_floor_and_never_in_padding(examples):
    recipe = PaperRecipe(examples, TOY)
    _, mask, _, _, contacts = recipe.data
    feet = [recipe.network.pose.points[foot] for foot in examples.body.feet]
    assert contacts[..., feet].sum() == contacts.sum() > 0.5 * len(feet) * mask.sum()
    assert not contacts[:, :-1][mask[:, 1:] == 0].any()


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({"width": 30}, "not a multiple of heads=4"),
        ({"frames": 1}, "at least 2"),
        ({"dropout_percent": 100}, "below 100"),
        ({"depth": 3}, "no size 'depth'"),
    ],
)
def test_impossible_sizes_are_refused(examples, sizes, message):
    with pytest.raises(ModiffaeError, match=message):
        PaperRecipe(examples, sizes)


def test_the_saved_model_reads_as_the_trained_one(trained, model, examples):
    features = trained.network.features([examples.clip(at) for at in range(len(examples))])
    with torch.no_grad():
        for network in (trained.network, model.trained.network):
            codes = codes_read(network.heads, network.encode(features))
            np.testing.assert_array_equal(codes, examples.codes)


def test_an_edit_keeps_the_file_and_grows_with_its_strength(model, squat):
    faint, half, whole = (
        model.edit(squat, {"exercise": "shoulder_abduction"}, strength, force=True)
        for strength in (1e-6, 0.5, 1)
    )
    assert (whole.names, whole.rate, whole.frames) == (squat.names, squat.rate, squat.frames)
    assert "paper recipe" in whole.provenance
    assert 0 < apart(half, faint) < apart(whole, faint)


def test_decoding_follows_both_embeddings(model, squat, abduction):
    embedded, other = model.encode(squat), model.encode(abduction)
    assert embedded.semantic.shape == (32,) and embedded.stochastic.shape == (24, 231)
    errors = [
        apart(model.decode(replace(embedded, **taken)), squat)
        for taken in ({}, {"semantic": other.semantic}, {"stochastic": other.stochastic})
    ]
    assert errors[0] < min(errors[1:])


def test_interpolation_starts_at_the_first_clip(model, squat, abduction):
    start, middle = (model.interpolate(squat, abduction, share) for share in (0, 0.5))
    assert apart(start, model.decode(model.encode(squat))) < 0.1
    assert middle.seconds == pytest.approx((squat.seconds * abduction.seconds) ** 0.5, abs=0.03)


def test_generated_clips_differ_and_have_the_duration_of_their_labels(model, examples):
    codes, random = np.array([[0.0], [0.0], [1.0]]), np.random.default_rng(0)
    clips = generating.sample_clips(model.trained, codes, examples.clip(0), random)
    durations = model.trained.durations[[0, 0, 1]]
    assert [clip.seconds for clip in clips] == pytest.approx(durations, abs=0.02)
    assert np.abs(clips[0].points - clips[1].points).max() > 1e-3
