"""Training on files that nobody has cut."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from generated import MARKER_SETS, perform, perform_set, person

import modiffae
from modiffae.body.bind import bind
from modiffae.cleanup.feet import standing_heights
from modiffae.cleanup.measures import skating
from modiffae.cleanup.steps import take_steps
from modiffae.data.labels import read_labels
from modiffae.evaluation.run import Options, evaluate
from modiffae.segments.performance import repetition_spans
from modiffae.training.corpus import load_corpus
from modiffae.training.run import Settings, train

MARKERS = MARKER_SETS["Plug-in Gait"]
PEOPLE = [person("ann"), person("bo", side="left"), person("cy"), person("di"), person("eve")]
DRILLS = ("gedan_barai", "mae_geri")
COUNT = 5


def take_of(who, drill, count=COUNT):
    """The recording, and the middle frame of each repetition."""
    take = perform_set(who, drill, numbers=range(1, count + 1))
    return MARKERS(take), (take.borders[1:] + take.borders[:-1]) / 2


def write_folder(folder, motions):
    """`motions` are pairs of a (performer, drill) and a recording. The last person is for tests."""
    lines = ["file,performer,split,drill"]
    for number, ((who, drill), motion) in enumerate(motions):
        modiffae.write(motion, folder / f"{number}.c3d")
        lines.append(f"{number}.c3d,{who.name},{'test' if who is PEOPLE[-1] else 'train'},{drill}")
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")
    return folder


def corpus_in(folder, packaged):
    table = read_labels(folder)
    return load_corpus(table.rows, packaged.trained.body, attributes=table.attributes)


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    motions = [(pair, take_of(*pair)[0]) for pair in product(PEOPLE, DRILLS)]
    return write_folder(tmp_path_factory.mktemp("takes"), motions)


@pytest.fixture(scope="module")
def trained(takes, tmp_path_factory):
    folder, said = tmp_path_factory.mktemp("model"), []
    sizes = {"width": 64, "components": 48, "latent": 16, "batch": 64}
    train(takes, folder, Settings(steps=150, sizes=sizes), said.append)
    return modiffae.load(folder), said


def test_train_says_how_many_repetitions_it_found(trained):
    assert any("40 repetitions found in 8 takes of 4 performers" in line for line in trained[1])


def test_everyone_is_cut_at_the_same_phase_on_either_side(takes, packaged):
    corpus = corpus_in(takes, packaged)
    middles = np.concatenate([take_of(*pair)[1] for pair in product(PEOPLE, DRILLS)])
    starts, ends = np.transpose(corpus.spans)
    assert np.abs((middles - starts) / (ends - starts) - 0.5).max() < 0.12


def test_a_new_persons_take_is_read_and_edited_by_repetition(trained):
    model, (motion, middles) = trained[0], take_of(PEOPLE[-1], "gedan_barai")
    edit = model.edit_and_report(motion, {"drill": "mae_geri"})
    found = [(one.start + one.end) / 2 for one in edit.before.repetitions]
    assert found == pytest.approx(middles / motion.rate, abs=0.15)
    again = model.score(edit.motion).repetitions
    assert edit.possible and [one.values["drill"] for one in again] == ["mae_geri"] * COUNT


def test_evaluate_reads_and_edits_single_repetitions(takes, trained, tmp_path):
    report = evaluate(takes, trained[0], tmp_path, Options(edits=6, generated=2, umap=False))
    assert report["cohorts"]["unseen"]["clips"] == 2 * COUNT
    figures = report["edits"]["drill"]["methods"]
    assert figures["model"]["reached"]["value"] == 1
    assert figures["model"]["distance_mm"]["value"] < figures["no_edit"]["distance_mm"]["value"]


def test_among_cut_clips_a_long_take_is_cut_and_a_slip_is_not(packaged, tmp_path):
    pair = PEOPLE[0], "deep_squat"
    clips = [MARKERS(perform(*pair, number=number)) for number in range(1, 5)]
    slip, long = (take_of(*pair, count)[0] for count in (3, 16))
    assert long.seconds > 30
    corpus = corpus_in(write_folder(tmp_path, product([pair], [*clips, slip, long])), packaged)
    assert [span is not None for span in corpus.spans] == [False] * 5 + [True] * 16
    assert [len(corpus.clip(at).points) for at in range(5)] == [m.frames for m in (*clips, slip)]


def test_a_long_file_that_repeats_nothing_is_skipped(packaged, tmp_path):
    pair = PEOPLE[0], "deep_squat"
    clip = MARKERS(perform(*pair))
    still = replace(clip, positions=np.repeat(clip.positions[:1], 1600, 0))
    corpus = corpus_in(write_folder(tmp_path, product([pair], [clip, still])), packaged)
    assert len(corpus.rows) == 1 and "repeats no movement" in corpus.skipped[0]


def test_without_a_model_someone_on_the_move_is_cut_past_another_movement(packaged):
    body, (kicks, middles) = packaged.trained.body, take_of(PEOPLE[0], "mae_geri")
    block = MARKERS(perform(PEOPLE[0], "age_uke"))
    positions = np.concatenate([kicks.positions, block.positions, kicks.positions])
    binding = bind(body, replace(kicks, positions=positions))
    sway = 0.3 * np.sin(np.arange(len(positions)) / kicks.rate)[:, None, None] * [1, 0, 0]
    spans = repetition_spans(body, replace(binding, points=binding.points + sway), binding.in_view)
    wanted = np.append(middles, middles + kicks.frames + block.frames)
    assert np.mean(spans, 1) == pytest.approx(wanted, abs=8)


def test_gliding_feet_take_steps_one_at_a_time(packaged):
    body, rate = packaged.trained.body, 50.0
    source = bind(body, MARKERS(perform(PEOPLE[0], "shoulder_abduction"))).points
    heights, amount = standing_heights(body, source), np.ones(len(source))
    gliding = source + np.linspace(0, 1, len(source))[:, None, None] * [0, -1, 0]
    stepping = take_steps(body, gliding, source, heights, amount, rate)
    slowest = np.abs(np.diff(stepping[:, list(body.feet), 1], axis=0)).min(1) * rate
    assert np.quantile(slowest, 0.9) < 0.02
    assert skating(body, stepping, heights, rate) < skating(body, gliding, heights, rate)
    assert (stepping[:, list(body.feet), 2] - heights).min(1).max() < 0.02
    assert np.abs(stepping - gliding)[:, body.chain.root].max() < 0.05
    assert take_steps(body, source, source, heights, amount, rate) is source
