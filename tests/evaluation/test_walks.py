"""Reports on walks and runs, whose true measures are known from how they were generated."""

import json
from dataclasses import replace
from html import escape

import generated
import numpy as np
import pytest
from generated.gaits import usual_speed

from modiffae.api import Model
from modiffae.data.attributes import Attribute
from modiffae.data.labels import read_labels
from modiffae.evaluation.cohorts import choose_cohorts
from modiffae.evaluation.gait_table import like_for_like
from modiffae.evaluation.generation import measure_generation
from modiffae.evaluation.journeys import skating_in, straying
from modiffae.evaluation.judge import Judge
from modiffae.evaluation.run import Options, evaluate
from modiffae.evaluation.sketches import Ruler, Sketches
from modiffae.evaluation.study import open_study
from modiffae.formats import read, write
from modiffae.training.corpus import strides_in

GAITS, ANN = ("limp", "normal"), generated.person("ann")
SPLITS = {"w1": "train", "w2": "train", "w3": "test"}
PACES = {"slow": 0.8, "fast": 1.2}  # of a person's usual speed


def take(who=ANN, *arguments, **options):
    return generated.walk(who, *arguments, **{"strides": 3, "rate": 50.0} | options)


def markers(walk):
    return generated.MARKER_SETS["Plug-in Gait"](walk)


def report_on(model, data, folder, edits, table=None):
    return evaluate(data, model, folder, Options(table, edits=edits, generated=0, umap=False))


def values(report, attribute, column):
    methods = report["edits"][attribute]["methods"]
    return {name: one[column] and one[column]["value"] for name, one in methods.items()}


def doctored(model, change):
    """A `model` whose edits are `change` of their sources, and report success."""

    class Doctored(Model):
        def edit_many(self, motions, targets, **options):
            edits = super().edit_many(motions, targets, 0)
            return (replace(edit, motion=change(edit.source), reached=True) for edit in edits)

    return Doctored(model.trained)


@pytest.fixture(scope="module", autouse=True)
def no_pictures():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("modiffae.evaluation.strips.render", lambda *arguments: b"")
        yield


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    """Their folder, and each one's row and truth. The tested person limps on the other side."""
    folder, rows, truths = tmp_path_factory.mktemp("walks"), [], []
    for name, split in SPLITS.items():
        who, side = generated.person(name), "left" if split == "test" else "right"
        for gait in GAITS:
            for pace, share in PACES.items():
                speed = share * usual_speed(who, generated.GAITS[gait])
                walk, file = take(who, gait, speed, side=side), f"{name}_{gait}_{pace}.c3d"
                write(markers(walk), folder / file)
                labels = {"gait": gait, "speed": f"{3.6 * walk.truth.speed:.3f}"}  # km/h
                rows.append({"file": file, "performer": name, "split": split} | labels)
                truths.append(walk.truth)
    return folder, rows, truths


@pytest.fixture(scope="module")
def table(walks, write_table):
    return write_table(walks[1])


@pytest.fixture(scope="module")
def model(toy_model, walks, table):
    return toy_model(walks[0], table)[0]


@pytest.fixture(scope="module")
def body(model):
    return model.trained.body


@pytest.fixture(scope="module")
def folder(model, walks, table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    report_on(model, walks[0], folder, 12, table)
    return folder


@pytest.fixture(scope="module")
def report(folder):
    return json.loads((folder / "report.json").read_text())


def unseen_truths(walks, gait):
    """The truths of the tested person's slow and fast walk."""
    pairs = zip(*walks[1:], strict=True)
    return [truth for row, truth in pairs if (row["split"], row["gait"]) == ("test", gait)]


def test_real_walks_have_their_true_gait_measures(report, walks):
    for gait, found in zip(GAITS, report["locomotion"]["gait"]["gait"]["real"], strict=True):
        truths, found = (
            unseen_truths(walks, gait),
            {key: one["value"] for key, one in found.items()},
        )
        left, right = ([getattr(one, side) for one in truths] for side in ("left", "right"))
        for key, field, near in (
            ("speed_m_s", "speed", 0.02),
            ("cadence_per_min", "cadence", 1.5),
            ("stride_length_m", "stride_length", 0.03),
            ("step_width_m", "step_width", 0.03),
        ):
            true = np.mean([getattr(one, field) for one in left + right])
            assert found[key] == pytest.approx(true, abs=near)
        stances = [np.mean([one.stance_share for one in side]) for side in (left, right)]
        assert [found["left_stance"], found["right_stance"]] == pytest.approx(stances, abs=0.05)
        assert found["stance_gap"] == pytest.approx(abs(np.diff(stances)[0]), abs=0.025)


def test_edits_are_measured_beside_baselines_and_real_walks(report):
    reached, skating = values(report, "gait", "reached"), values(report, "gait", "skating_mm_s")
    assert reached["no_edit"] == 0 and reached["real"] == reached["template"] == 1
    assert max(skating[name] for name in ("forced", "linear", "real", "no_edit")) < 60
    astray = values(report, "gait", "route_mm")
    assert 0 < astray["linear"] < 100 and astray["template"] is skating["template"] is None
    assert not any(values(report, "gait", "slide_mm").values())
    assert not any(values(report, "gait", "speed_error").values())
    speed = values(report, "speed", "speed_error")
    assert max(speed["forced"], speed["linear"], speed["real"]) < 0.03 < 0.1 < speed["no_edit"]


def test_edited_walks_stand_in_the_band_asked_for(report, model):
    speed, edited = model.attributes[1], report["locomotion"]["gait"]["speed"]["edited"]
    found = {band: one["speed_m_s"]["value"] for band, one in enumerate(edited) if one}
    asked = {band: speed.label((band + 0.5) / 5) / 3.6 for band in found}
    assert found and found == pytest.approx(asked, rel=0.03)


def test_the_page_speaks_of_walks(report, folder):
    page = (folder / "report.html").read_text()
    opening = page.partition("<nav")[0]
    assert all(escape(line) in opening for own in report["summary"].values() for line in own)
    assert all(words in opening for words in ("stride length is off", "asked one", "skate at"))
    assert "Gait measures" in page and "Foot slide" not in page and "epetition" not in page
    assert page.count("Speed error ↓") == 1 and page.count("Cadence error ↓") == 2


def test_a_walk_played_faster_errs_in_cadence_alone(model, walks, table, tmp_path):
    hurried = doctored(model, lambda motion: replace(motion, rate=1.3 * motion.rate))
    report = report_on(hurried, walks[0], tmp_path, 8, table)
    changes = [
        (one, unseen_truths(walks, b))
        for a, b in (GAITS, GAITS[::-1])
        for one in unseen_truths(walks, a)
    ]
    for key, measure, factor in (
        ("cadence_error", lambda truth: truth.cadence, 1.3),
        ("stride_length_error", lambda truth: truth.speed / truth.cadence, 1),
    ):
        ratios = np.array([measure(a) / np.mean([measure(b) for b in own]) for a, own in changes])
        found = values(report, "gait", key)
        assert found["no_edit"] == pytest.approx(np.abs(ratios - 1).mean(), abs=0.01)
        assert found["forced"] == pytest.approx(np.abs(factor * ratios - 1).mean(), abs=0.01)
    assert values(report, "gait", "route_mm")["forced"] < 1


def test_a_result_without_a_stride_fails_with_the_judge(model, walks, table, tmp_path):
    cut = doctored(model, lambda motion: replace(motion, positions=motion.positions[:20]))
    report = report_on(cut, walks[0], tmp_path, 4, table)
    edits = report["edits"]["gait"]
    assert edits["failures"]["by_kind"]["judge"] == edits["edits"] > edits["refused"] == 0
    assert "the judge finds no whole stride" in edits["failures"]["by_class"][0]["why"]
    assert report["locomotion"]["gait"]["gait"]["edited"] == [None, None]


def test_unknown_performers_are_held_against_their_class(model, walks, write_table, tmp_path):
    table = write_table([{key: row[key] for key in ("file", "split", "gait")} for row in walks[1]])
    report = report_on(doctored(model, lambda motion: motion), walks[0], tmp_path, 4, table)
    assert not report["locomotion"]["performers_known"]
    assert values(report, "gait", "cadence_error")["real"] > 0.1  # one is slow, the other fast
    assert values(report, "gait", "variety")["no_edit"] == 1
    assert "Against real walks" in " ".join(report["summary"]["gait"])


def test_generated_walks_are_read_as_strides(model, walks, table):
    class Copying(Model):
        def generate(self, targets, count, **options):
            return [read(walks[0] / f"w1_{targets.get('gait', 'normal')}_slow.c3d")] * count

    labels = read_labels(walks[0], table)
    cohorts = choose_cohorts(labels, model.trained.seen, None)
    study = open_study(Copying(model.trained), labels, cohorts, None)
    figures = measure_generation(study, 4, np.random.default_rng(0))[0]
    made = figures["novelty"]["clips"]["generated"]
    assert figures["judged"]["gait"]["value"] == made["copies"]["value"] == 1
    assert made["skating_mm_s"]["value"] < 20 and made["slide_mm"] is None


def test_skating_is_the_speed_of_standing_feet(body):
    planted = markers(take(heading=0))
    drift = np.arange(planted.frames)[:, None, None] / planted.rate * [0, 150, 0]  # mm
    motions = planted, markers(take(treadmill=True))
    sliding = replace(planted, positions=planted.positions + drift)
    metres = strides_in(body, planted, whole=True)[0].metres
    assert skating_in(body, motions).max() < 25
    assert metres * skating_in(body, [sliding])[0] == pytest.approx(150, abs=20)


def test_straying_is_from_the_route_whatever_the_gait(body):
    source = take(heading=0, radius=3)
    motion, way = markers(source), source.truth.speed * len(source.joints["pelvis"]) / 50
    metres = strides_in(body, motion, whole=True)[0].metres
    run = take(ANN, "run", 3.0, seconds=way / 3, heading=0, radius=3)
    ends = np.linalg.norm((run.joints["pelvis"] - source.joints["pelvis"][-1])[-1, :2])
    assert metres * straying(body, motion, markers(run)) == pytest.approx(1000 * ends, abs=15)
    assert straying(body, motion, markers(take(heading=0, radius=-3))) > 2000
    straight = markers(take(heading=0))
    aside = replace(straight, positions=straight.positions + [0, 200, 0])
    assert metres * straying(body, straight, aside) == pytest.approx(200, abs=5)
    short = replace(straight, positions=straight.positions[:-25])
    half_a_second = 500 * source.truth.speed
    assert metres * straying(body, straight, short) == pytest.approx(half_a_second, rel=0.05)
    assert np.isnan(straying(body, *[markers(take(treadmill=True))] * 2))


def test_limps_mirror_with_half_a_stride(body):
    limps = (take(generated.person(a), "limp", side=b) for b in ("left", "right") for a in "ab")
    clips = [strides_in(body, markers(limp), whole=True)[0] for limp in limps]
    sketches, images = Sketches.of(clips), Sketches.of(clip.mirrored(body) for clip in clips)
    np.testing.assert_allclose(sketches.mirrored(body).points, images.points, atol=1e-5)
    either, sided = (Ruler(body, each).between(sketches, sketches)[0, 2] for each in (True, False))
    assert either < sided / 2
    attribute = Attribute("label", "categorical", ("a", "b"))
    for codes, either_side in (([0, 0, 1, 1], False), ([0, 1, 0, 1], True)):
        judge = Judge(body, [attribute], sketches, np.array(codes, float)[:, None])
        assert judge.either_side == either_side


def test_points_that_are_not_counted_make_no_distance(body):
    head = np.array(body.names) == "head"
    points = np.zeros((2, 32, body.size, 3))
    points[1, ..., 2] = np.where(head, 1, 0.03)
    sketches = Sketches(points, np.ones(2))
    assert Ruler(body, False, ~head).between(sketches, sketches)[0, 1] == pytest.approx(30)


def test_real_walks_are_weighted_to_the_mix_of_the_edits():
    walk, run, march = (0,), (1,), (2,)
    assert like_for_like([walk, walk, run, march], [walk, run, run]).tolist() == [0.5, 0.5, 2, 0]
    assert like_for_like([walk, run], []).tolist() == [1, 1]
