"""The stand-in reader, and the rules that turn a reader's answers into a verdict."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import euclidean_distances

from modiffae.data.attributes import Attribute
from modiffae.training.validation.evidence import Answers
from modiffae.training.validation.stand_in import read_across_people

SCALE = Attribute("x", "numeric")


def evidence(said, truth, people):
    attribute = Attribute("x", "categorical", tuple("abc"[: max(truth) + 1]))
    said, truth, people = (np.array(each, float) for each in (said, truth, people))
    return Answers(attribute, said, truth, people, np.ones(len(said), bool), truth).evidence()


def test_the_shortcut_equals_refitting_without_each_person():
    random, people = np.random.default_rng(0), np.arange(40) % 4
    described, codes = random.normal(size=(40, 5)), random.uniform(size=(40, 1))
    codes[:3] = np.nan
    said = read_across_people(described, [SCALE], codes, people)
    squares, known = euclidean_distances(described, squared=True), np.isfinite(codes[:, 0])
    kernel = np.exp(-squares / squares.mean()) + 1
    for person in range(4):
        own, rest = known & (people == person), known & (people != person)
        refit = KernelRidge(0.3, kernel="precomputed").fit(kernel[rest][:, rest], codes[rest])
        np.testing.assert_allclose(said[own], refit.predict(kernel[own][:, rest]))
    assert np.isnan(said[:3]).all()


def test_only_the_value_that_is_missed_is_doubted():
    truth = [0] * 100 + [1] * 100 + [2] * 40
    found = evidence(truth[:201] + [0] * 39, truth, np.arange(240) % 4)
    assert found["c"].fault == "it is found in only 2% of its clips" and found["c"].certain
    assert not any(found[value].fault for value in (None, "a", "b"))


@pytest.mark.parametrize(("people", "too_few"), [(4, "people"), (8, "")])
def test_a_label_of_whole_people_is_tested_on_people_and_not_on_clips(people, too_few):
    who = np.arange(people).repeat(50)
    assert evidence(who % 2, who % 2, who)[None].too_few == too_few


@pytest.mark.parametrize("clips", [8, 40, 400])
@pytest.mark.parametrize("personal", [False, True])
def test_guesses_seldom_pass(clips, personal):
    random, who, passed = np.random.default_rng(1), np.arange(clips) % 8, 0
    for _ in range(100):
        said, truth = (random.permutation(8 if personal else clips) % 2 for _ in range(2))
        found = evidence(*((said[who], truth[who]) if personal else (said, truth)), who)[None]
        passed += not (found.fault or found.too_few)
    assert passed <= 5
