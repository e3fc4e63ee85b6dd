from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from modiffae.data.labels import Row
from modiffae.data.splits import hold_out_performers


def row(performer, label, split="train"):
    return Row("a.c3d", Path("a.c3d"), performer, split, {"move": label})


def test_a_fifth_is_held_out_as_the_seed_says():
    rows = [row(f"p{n}", float(n)) for n in range(10)] + [row("tested", 1.0, "test")]
    choices = [hold_out_performers(rows, seed) for seed in range(8)]
    assert all(len(choice) == 2 and "tested" not in choice for choice in choices)
    assert len(set(map(frozenset, choices))) > 1
    assert hold_out_performers(rows[::-1], 3) == choices[3]


def test_one_of_two_is_held_out_but_not_the_only_one():
    assert len(hold_out_performers([row("a", "x"), row("b", "x")], 0)) == 1
    assert hold_out_performers([row("a", None)], 0) == hold_out_performers([], 0) == set()


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.builds(row, st.sampled_from("abcdefghijkl"), st.sampled_from("uvwxyz"))),
    st.integers(),
)
def test_no_value_vanishes_from_training(rows, seed):
    held_out = hold_out_performers(rows, seed)
    left = {r.labels["move"] for r in rows if r.performer not in held_out}
    assert left == {r.labels["move"] for r in rows}
