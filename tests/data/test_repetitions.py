import numpy as np
import pytest

from modiffae import Event
from modiffae.segments.events import marked_repetitions
from modiffae.segments.repetitions import close_pauses, find_repetitions


@pytest.mark.parametrize(
    ("events", "spans"),
    [
        ([("Event", 1), ("Event", 3), ("Event", 6)], [(10, 30), (30, 60)]),
        ([("End", 3), ("Start", 1), ("rep 2 start", 4), ("rep 2 end", 6)], [(10, 30), (40, 60)]),
        ([("Start", 1), ("Start", 4), ("End", 6)], [(40, 60)]),
        ([("Start", -2), ("Stop", 50)], [(0, 100)]),
        ([("Foot Strike", 1), ("Foot Off", 2), ("Foot Strike", 3)], []),
        ([("Event", 1)], []),
    ],
)
def test_marked_repetitions(events, spans):
    assert marked_repetitions([Event(*each) for each in events], 10, (0, 100)) == spans


def test_short_pauses_go_to_their_neighbours():
    spans = [(2, 20), (24, 40), (60, 97)]
    assert close_pauses(spans, 100, 5) == [(0, 22), (22, 40), (60, 100)]
    assert close_pauses([], 100, 500) == []


@pytest.mark.parametrize("rate", [30, 120])
@pytest.mark.parametrize("seed", range(3))
def test_goings_and_comings_back_are_found_among_pauses(packaged, rate, seed):
    body, random = packaged.trained.body, np.random.default_rng(seed)
    pieces = [np.zeros(2 * rate)]
    for seconds in random.uniform(1.5, 3, 5):
        pieces += [np.hanning(round(seconds * rate)), np.zeros(round(random.uniform(0, 4) * rate))]
    raised = np.isin(np.arange(body.size), body.parts["arms"])[:, None] * [0, -0.2, 0.3]
    points = body.reference + np.concatenate(pieces)[:, None, None] * raised
    found = find_repetitions(body, points + random.normal(0, 0.001, points.shape), rate, (1, 5))
    borders = np.cumsum([len(piece) for piece in pieces])
    assert np.digitize(np.mean(found, 1), borders).tolist() == [1, 3, 5, 7, 9]


def test_standing_holds_no_repetition(packaged):
    body = packaged.trained.body
    assert find_repetitions(body, np.tile(body.reference, (500, 1, 1)), 50, (1, 5)) == []
