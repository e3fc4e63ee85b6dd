import numpy as np
import pytest
from scipy import linalg, stats

from modiffae.data.attributes import Attribute
from modiffae.evaluation import projection
from modiffae.evaluation.accuracy import accuracy, along_a_line, confusion
from modiffae.evaluation.classes import BLANK, agree, class_names, classes_of
from modiffae.evaluation.distances import KernelDistance, frechet_distance
from modiffae.evaluation.intervals import mean_of, share_of, wilson


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_fid_of_gaussians_is_the_closed_form(random):
    first, second = random.normal(0, 1, (20_000, 4)), random.normal(1, 3, (20_000, 4))
    assert frechet_distance(first, second) == pytest.approx(4 * (1**2 + (3 - 1) ** 2), rel=0.02)


def test_fid_agrees_with_the_matrix_root(random):
    first, second = (random.normal(size=(40, 5)) @ random.normal(size=(5, 5)) for _ in range(2))
    ours, theirs = np.cov(first.T), np.cov(second.T)
    spread = np.trace(ours + theirs - 2 * linalg.sqrtm(ours @ theirs).real)
    expected = spread + np.sum((first.mean(0) - second.mean(0)) ** 2)
    assert frechet_distance(first, second) == pytest.approx(expected)


def test_fid_with_fewer_clips_than_dimensions(random):
    few = random.normal(size=(5, 512))
    assert frechet_distance(few, few) == pytest.approx(0, abs=1e-8)
    assert frechet_distance(few, few + 2) == pytest.approx(4 * 512)
    assert np.isnan(frechet_distance(few[:1], few))


@pytest.mark.parametrize("shift", [0.0, 1.5])
def test_kernel_distance_is_unbiased_on_five_clips(random, shift):
    def draw():
        rows, reference = random.normal(size=(2, 5, 2))
        return KernelDistance(rows + [shift, 0], reference, [1.0]).of(np.ones(5, bool))

    # For unit Gaussians in two dimensions and a kernel of width 1, E k = exp(-shift² / 6) / 3.
    expected = 2 / 3 * (1 - np.exp(-(shift**2) / 6))
    assert np.mean([draw() for _ in range(3000)]) == pytest.approx(expected, abs=0.012)


def test_interval_is_students_over_the_peoples_means():
    means, people = np.array([10.0, 12, 17, 13]), np.repeat(np.arange(4), 50)
    found = mean_of(means[people], people, np.arange(200))
    expected = stats.t.interval(0.95, 3, means.mean(), stats.sem(means))
    assert (found["low"], found["high"]) == pytest.approx(expected)
    assert (found["over"], found["count"]) == ("people", 200)


def test_interval_covers_the_truth_when_people_differ(random):
    people, covered = np.repeat(np.arange(4), 3), 0
    for _ in range(300):
        values = 20 + random.normal(size=4)[people] + 0.2 * random.normal(size=12)
        found = mean_of(values, people, np.arange(12))
        covered += found["low"] < 20 < found["high"]
    assert 0.92 < covered / 300 < 0.99


def test_one_person_gives_an_interval_over_clips_only():
    values, nobody = np.array([3.0, 4, 5, 8, np.nan]), np.zeros(5, int)
    found = mean_of(values, nobody, np.arange(5))
    assert (found["over"], found["count"]) == ("clips", 4)
    assert found["high"] == pytest.approx(stats.t.interval(0.95, 3, 5, stats.sem(values[:4]))[1])
    assert mean_of(values, nobody, nobody)["low"] is None
    assert mean_of(values[4:], nobody[4:], nobody[4:]) is None


def test_two_people_who_agree_do_not_give_certainty():
    found = share_of(np.ones(20), np.arange(20) % 2, np.arange(20) % 10)
    exact = stats.binomtest(10, 10).proportion_ci(method="wilson")
    assert (found["low"], found["value"], found["high"]) == pytest.approx((exact.low, 1, 1))
    assert wilson(0.3, 50) == pytest.approx(stats.binomtest(15, 50).proportion_ci(method="wilson"))


def test_recall_weighs_classes_equally_and_skips_blanks():
    attribute = Attribute("kind", "categorical", ("a", "b", "never"))
    truth, said = np.array([0.0] * 8 + [1, 1, np.nan]), np.array([0.0] * 9 + [1, 2])
    assert accuracy(attribute, said, truth, np.zeros(11, int))["recall"]["value"] == 0.75
    assert confusion(attribute, said, truth).tolist() == [[8, 0, 0], [1, 1, 0], [0, 0, 0]]


def test_errors_are_also_in_levels_and_units():
    truth, said, people = np.array([0, 0, 0, 1.0]), np.array([0, 0, 0, 0.5]), np.zeros(4, int)
    graded = accuracy(Attribute("grade", "ordered", tuple("abcde")), said, truth, people)
    assert (graded["error"]["value"], graded["error_in_levels"]["value"]) == (0.25, 1)
    measured = accuracy(Attribute("depth", "numeric", low=10, high=50), said, truth, people)
    assert (measured["error"]["value"], measured["error_in_units"]["value"]) == (0.125, 5)


def test_size_predicts_along_a_line_within_the_labels_seen():
    sizes, codes = np.array([1.0, 2, 3, 9]), np.array([0.2, 0.4, 0.6, np.nan])
    assert along_a_line(sizes, codes, np.array([1.5, 7])) == pytest.approx([0.3, 0.6])
    assert along_a_line(0 * sizes, codes, np.zeros(1)) == pytest.approx([0.4])


def test_numbers_fall_into_bands_and_agree_when_near():
    depth = Attribute("depth", "numeric", low=0, high=50)
    assert class_names(depth)[1] == "10 to 20"
    assert classes_of(depth, np.array([-1, 0.39, 0.41, 2, np.nan])).tolist() == [0, 1, 2, 4, BLANK]
    verdicts = agree(depth, np.array([0.6, 0.7, np.nan]), np.full(3, 0.5))
    np.testing.assert_array_equal(verdicts, [1, 0, np.nan])


def test_pca_stands_in_for_a_missing_umap(random, monkeypatch):
    monkeypatch.setattr(projection, "find_spec", lambda name: None)
    along = np.linspace(0, 1, 30)
    z = 50 * along[:, None] + 0.01 * random.normal(size=(30, 6))
    points, why = projection.project(z, umap=True, seed=0)
    assert "not installed" in why
    assert abs(np.corrcoef(points[:, 0], along)[0, 1]) > 0.999
