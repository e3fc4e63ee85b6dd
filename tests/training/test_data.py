import numpy as np
import pytest
import torch

import modiffae
from modiffae.data.labels import read_labels
from modiffae.features.dct import DctFeatures
from modiffae.model.regression import LabelRegression
from modiffae.training.cache import Cache
from modiffae.training.corpus import find_human, load_corpus, survey
from modiffae.training.default_recipe import DefaultRecipe
from modiffae.training.examples import as_recorded, turned_to_one_side
from modiffae.training.shrinkage import VARIETY, fit_shrinkage


@pytest.fixture(scope="module")
def examples(data, small):
    table = read_labels(data / "rehab", small)
    corpus = load_corpus(table.rows, find_human(survey(table.rows, None)))
    return turned_to_one_side(as_recorded(corpus, table.attributes))


def test_the_cache_is_mapped_and_notices_a_changed_file(tmp_path):
    clip, made = tmp_path / "clip", []

    def rows():
        def make():
            made.append(1)
            yield np.full((2, 3), float(clip.read_text()))

        return Cache([clip]).rows("rows", (3,), make)

    clip.write_text("1")
    assert rows().tolist() == rows().tolist() == [[1] * 3] * 2 and len(made) == 1
    assert isinstance(rows().base.base, np.memmap)
    clip.write_text("22")
    assert rows()[0, 0] == 22 and len(made) == 2


def test_only_the_left_sided_person_is_mirrored(examples):
    rows = examples.corpus.rows
    mirrored = {row.performer for row, is_so in zip(rows, examples.mirrored, strict=False) if is_so}
    assert mirrored == {"s07"}
    extras = {rows[at].labels["exercise"] for at in examples.clips[len(rows) :]}
    assert extras == {"deep_squat"}


def test_the_loss_compiles_as_one_graph_and_reaches_every_weight(examples):
    recipe = DefaultRecipe.fresh(examples, {"width": 32, "components": 16, "latent": 8})
    torch.compile(recipe, fullgraph=True, backend="eager")(*recipe.draw(8)).backward()
    grads = {name: each.grad for name, each in recipe.layers.named_parameters()}
    assert all(grads.pop(name) is None for name in ("centre", "axes", "reach", "unit", "spread"))
    assert all(each is not None and each.isfinite().all() for each in grads.values())


def test_a_persons_lasting_habit_is_carried_over_and_a_passing_one_is_not():
    model, random = modiffae.load().trained, np.random.default_rng(0)
    attributes, dct = model.attributes[:1], DctFeatures(model.body.pose, 2)
    people, values = (each.ravel() for each in np.indices((60, 4, 3))[:2])
    residuals = np.zeros((len(people), dct.width))
    dct.posture(residuals)[:, 0] = random.normal(size=(60, 3))[people]
    dct.posture(residuals)[:, 1] = random.normal(size=(60, 4, 3))[people, values]
    dct.posture(residuals)[:, 2] = random.normal(size=(len(people), 3))
    codes = values[:, None].astype(float)
    labels = LabelRegression.of(attributes, codes)
    shrinkage = fit_shrinkage(dct, labels, residuals, codes, people, np.array([False]))
    lasting, passing, repetitions = shrinkage.links[0].mean(0)[0, :3]
    assert lasting > 0.9 and passing < 0.1
    assert repetitions == pytest.approx(VARIETY[0], abs=0.05)
