import json
import re
from dataclasses import replace
from html import escape
from importlib.util import find_spec

import generated
import numpy as np
import pytest

from modiffae.api import Model
from modiffae.body.bind import bind
from modiffae.cleanup.checks import Check
from modiffae.data.attributes import Attribute
from modiffae.data.labels import read_labels
from modiffae.errors import ModiffaeError
from modiffae.evaluation.cohorts import choose_cohorts
from modiffae.evaluation.generation import measure_generation
from modiffae.evaluation.judge import Judge
from modiffae.evaluation.plan import plan_edits
from modiffae.evaluation.run import Options, evaluate
from modiffae.evaluation.sketches import Sketches, foot_slide
from modiffae.evaluation.study import open_study
from modiffae.features.route import clip_of
from modiffae.training.corpus import load_corpus
from modiffae.training.examples import codes_of

MARKUP = '<script>$\\frac$ & "跳"'
MOVES = {"deep_squat": MARKUP, "hurdle_step": "step", "shoulder_abduction": "_arm"}
SPLITS = {"s01": "train", "s02": "train", "s05": "train", "s07": "test", "s08": "test"}
QUICK = {"edits": 0, "generated": 0, "umap": False}


def rehab_rows():
    """A category with awkward names, an order, and a number with blanks. s07 is left-sided."""
    return [
        {
            "file": f"{person}/{move}_{form}_{number:02}.c3d",
            "performer": f"Name-{person}",
            "split": "validation" if split == "train" and number == 5 else split,
            "<move>": name,
            "quality": form,
            "reach": "" if number == 3 else 10 * index + number,
        }
        for person, split in SPLITS.items()
        for index, (move, name) in enumerate(MOVES.items())
        for form in ("correct", "incorrect")
        for number in (2, 3, 4, 5)
    ]


@pytest.fixture(scope="module")
def rehab(data):
    return data / "rehab"


@pytest.fixture(scope="module")
def table(write_table):
    return write_table(rehab_rows())


@pytest.fixture(scope="module")
def trained(toy_model, rehab, table):
    return toy_model(rehab, table, orders={"quality": ["incorrect", "correct"]})


@pytest.fixture(scope="module")
def study(trained, rehab, table):
    labels = read_labels(rehab, table)
    cohorts = choose_cohorts(labels, trained[0].trained.seen, None)
    return open_study(trained[0], labels, cohorts, None)


@pytest.fixture(scope="module")
def folder(trained, rehab, table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    evaluate(rehab, trained[0], folder, Options(table, edits=96, generated=9, umap=False))
    return folder


@pytest.fixture(scope="module")
def report(folder):
    return json.loads((folder / "report.json").read_text())


def values(report, attribute, column):
    methods = report["edits"][attribute]["methods"]
    return {name: figures[column]["value"] for name, figures in methods.items()}


def test_people_are_counted_and_seen_ones_are_kept_apart(report, folder):
    cohorts = report["cohorts"]
    counted = {name: (one["people"], one["clips"]) for name, one in cohorts.items()}
    assert counted == {"training": (3, 54), "unseen": (2, 48), "seen": (3, 18)}
    assert cohorts["unseen"]["counts"]["<move>"] == [16, 16, 16, 0]
    assert cohorts["unseen"]["counts"]["reach"][-1] == 12
    assert report["format_version"] == 1
    page = (folder / "report.html").read_text()
    assert "Seen people: not a test on new people" in page and "Two people were tested" in page


def test_each_kind_of_attribute_has_its_figures(report):
    reading = report["reading"]["unseen"]["attributes"]
    move = reading["<move>"]
    recall = move["readers"]["model"]["recall"]
    assert recall["value"] == pytest.approx(np.trace(move["confusion"]) / 48, abs=1e-4)
    assert recall["over"] == "people" and recall["low"] < recall["value"] <= recall["high"]
    assert move["readers"]["judge"]["recall"]["value"] > 0.9
    quality = reading["quality"]["readers"]
    assert quality["body_size"]["error_in_levels"]["value"] == pytest.approx(0.5)
    reach = reading["reach"]["readers"]
    assert reach["judge"]["error_in_units"]["value"] < reach["constant"]["error_in_units"]["value"]
    assert report["representation"]["round_trip_error_mm"] > 0


def test_baselines_score_as_they_must(report):
    reached, variety = values(report, "<move>", "reached"), values(report, "<move>", "variety")
    assert reached["no_edit"] < 0.1 and min(reached["template"], reached["real"]) > 0.9
    assert variety["template"] == pytest.approx(0, abs=1e-3) and variety["no_edit"] == 1
    for column in ("distance_mm", "kernel_distance"):
        found = values(report, "<move>", column)
        assert found["real"] < found["no_edit"] and found["forced"] < found["no_edit"]
    edits = report["edits"]["<move>"]
    assert np.sum(edits["tried"]) == edits["edits"] and np.trace(edits["tried"]) == 0
    assert np.sum(edits["reached"]) / edits["edits"] == pytest.approx(reached["model"], abs=1e-4)


def test_fid_is_least_to_the_source_and_falls_towards_the_target(report):
    fid = report["edits"]["<move>"]["fid"]
    before, after = (fid["groups"]["<move>"][stage]["fid"] for stage in ("before", "after"))
    assert np.argmin(before) == fid["source"]
    assert after[fid["target"]] < before[fid["target"]]


def test_page_is_offline_with_labels_as_text_and_no_names(folder):
    page = (folder / "report.html").read_text()
    assert escape(MARKUP) in page and "<script" not in page and "<move>" not in page
    links = re.findall(r'(?:src|href)="([^"]{0,14})', page)
    assert {link[:6] for link in links} == {"#part-", "data:i"}
    assert "This is PCA" in page
    words = re.sub(r"base64,[^\"]*", "", page) + (folder / "report.json").read_text()
    assert not re.search(r"Name-|s0\d|\.c3d|deep_squat|LASI", words)


class Refusing(Model):
    def edit_many(self, motions, *arguments, **options):
        return (ModiffaeError("no") for _ in motions)

    def generate(self, *arguments, **options):
        raise ModiffaeError("no")


class Failing(Model):
    def edit_many(self, *arguments, **options):
        return (replace(edit, reached=False) for edit in super().edit_many(*arguments, **options))


def test_refusals_count_against_the_model(trained, rehab, table, tmp_path):
    options = Options(table, edits=18, generated=3, umap=False)
    report = evaluate(rehab, Refusing(trained[0].trained), tmp_path, options)
    edits = report["edits"]["<move>"]
    assert edits["refused"] == edits["edits"] == edits["methods"]["model"]["reached"]["count"]
    assert values(report, "<move>", "reached")["forced"] == 0
    assert edits["methods"]["model"]["distance_mm"] == edits["methods"]["no_edit"]["distance_mm"]
    assert report["generation"]["failed"] == 3
    assert report["generation"]["judged"]["<move>"]["value"] == 0


def test_failed_edits_count_only_when_forced(trained, rehab, table, tmp_path, monkeypatch):
    monkeypatch.setattr("modiffae.evaluation.strips.render", lambda *arguments: b"")
    options = Options(table, **QUICK | {"edits": 18})
    report = evaluate(rehab, Failing(trained[0].trained), tmp_path, options)
    reached = values(report, "<move>", "reached")
    assert reached["model"] == 0 < reached["forced"]


class Impossible(Model):
    """Its own heads like every result."""

    def edit_many(self, *arguments, **options):
        sunk = (Check("under the floor", "mm", 195, 20),)
        edits = super().edit_many(*arguments, **options)
        return (replace(edit, reached=True, checks=sunk) for edit in edits)


class Boasting(Model):
    """It changes nothing, and reports success."""

    def edit_many(self, motions, targets, **options):
        return (replace(edit, reached=True) for edit in super().edit_many(motions, targets, 0))


@pytest.mark.parametrize(
    ("model", "kind", "why"),
    [(Impossible, "physical", "physical check: under the floor"), (Boasting, "judge", "the judge")],
)
def test_failures_rest_on_independent_evidence(trained, rehab, table, tmp_path, model, kind, why):
    options = Options(table, **QUICK | {"edits": 18})
    report = evaluate(rehab, model(trained[0].trained), tmp_path, options)
    edits = report["edits"]["<move>"]
    failures, edited = edits["failures"], edits["edits"] - edits["refused"]
    assert failures["count"] == edits["edits"] and values(report, "<move>", "reached")["model"] == 0
    assert failures["by_kind"][kind] == edited > 0 == failures["by_kind"]["model"]
    assert any(reason.startswith(why) for one in failures["by_class"] for reason in one["why"])
    page = (tmp_path / "report.html").read_text()
    assert "Failed edits" in page and why in page
    assert f"0 of {edits['edits']} edits worked (0%)" in page.partition("<nav")[0]


def test_failures_are_listed_by_class_and_add_up(report):
    for name, edits in report["edits"].items():
        classes, missed = report["attributes"][name]["classes"], np.array(edits["tried"])
        for one in edits["failures"]["by_class"]:
            missed[classes.index(one["source"]), classes.index(one["target"])] -= one["failed"]
            assert sum(one["why"].values()) >= one["failed"]
        assert missed.tolist() == edits["reached"]


def test_the_page_opens_with_a_summary(report, folder):
    opening = (folder / "report.html").read_text().partition("<table")[0]
    assert report["summary"].keys() == report["attributes"].keys()
    assert all(escape(line) in opening for own in report["summary"].values() for line in own)
    assert "where chance is 33%" in report["summary"]["<move>"][0]


@pytest.mark.parametrize(("usual", "either_side"), [(3, True), (4, False)])
def test_labels_name_a_side_only_if_people_keep_to_it(study, usual, either_side):
    body, sides = study.corpus.body, ["right"] * usual + ["left"] * 4 + ["right"] * (4 - usual)
    people = map(generated.person, "abcdabcd")
    takes = (generated.perform(a, "leg_raise", side=b) for a, b in zip(people, sides, strict=True))
    motions = map(generated.SYSTEMS["Plug-in Gait"], takes)
    sketches = Sketches.of(clip_of(body, bind(body, motion)) for motion in motions)
    attribute, codes = Attribute("move", "categorical", ("a", "b")), np.arange(2.0).repeat(4)
    assert Judge(body, [attribute], sketches, codes[:, None]).either_side == either_side


def test_real_lunges_on_either_side_name_no_side(shared, packaged):
    body, table = packaged.trained.body, read_labels(shared / "rehab")
    rows = [row for row in table.rows if row.split == "train" and "lunge" in row.labels["exercise"]]
    corpus = load_corpus(rows, body)
    sketches = Sketches.of(map(corpus.clip, range(len(corpus.rows))))
    codes = codes_of(corpus.rows, table.attributes)
    assert Judge(body, table.attributes, sketches, codes).either_side


@pytest.mark.parametrize("budget", [0, 1, 7, 60, 5000])
def test_plan_keeps_to_its_budget_and_seed(study, budget):
    plans, again = (plan_edits(study, budget, np.random.default_rng(3)) for _ in range(2))
    assert plans == again
    planned = sum(len(plan.trials) + len(plan.example) for plan in plans)
    assert planned == budget or all(len(plan.trials) == plan.possible for plan in plans)
    for plan in plans:
        assert len(set(plan.trials)) == len(plan.trials)
        for trial in plan.trials:
            assert study.unseen.classes[trial.source, plan.at] not in (-1, trial.target)


def test_judge_and_ruler_take_either_side(study):
    sketches = study.unseen.sketches
    images = sketches.mirrored(study.corpus.body)
    np.testing.assert_allclose(study.judge.read(images), study.judge.read(sketches), atol=0.01)
    assert study.ruler.between(sketches, images).diagonal().max() < 0.01
    lifted = Sketches(sketches.points + [0, 0, 0.03], sketches.seconds)
    assert study.ruler.between(sketches, lifted).diagonal() == pytest.approx(30, abs=0.01)


def test_feet_slide_only_while_down(study):
    body, along = study.corpus.body, np.linspace(0, 1, 32)[:, None, None]
    moves = [0 * along * [1, 0, 0], along * [0.2, 0, 0], along * [0.2, 0, 0] + [0, 0, 0.3]]
    sketches = Sketches(body.reference + np.array(moves), np.ones(3))
    assert foot_slide(body, sketches) == pytest.approx([0, 200, 0])


def test_a_generator_that_copies_is_found_out(study):
    class Copying(Model):
        def generate(self, targets, count, **options):
            return [study.recording(study.training, number) for number in range(count)]

    copying = replace(study, model=Copying(study.model.trained))
    clips = measure_generation(copying, 9, np.random.default_rng(0))[0]["novelty"]["clips"]
    assert (clips["generated"]["copies"]["value"], clips["unseen"]["copies"]["value"]) == (1, 0)


def test_training_performers_are_refused(cli, trained, rehab, write_table, tmp_path):
    rows = [row | {"performer": row["performer"].upper()} for row in rehab_rows()[:48]]
    table = write_table([row | {"split": "test"} for row in rows[:24]] + rows[24:])
    outcome = cli("evaluate", rehab, "--model", trained[1], "--labels", table, "-o", tmp_path / "r")
    assert outcome.code == 1 and str(table) in outcome.err and "train without them" in outcome.err
    assert not (tmp_path / "r").exists()


def test_test_rows_of_training_performers_are_left_out(trained, rehab, write_table):
    rows = rehab_rows()
    rows[0]["split"] = "test"
    labels, seen = read_labels(rehab, write_table(rows)), trained[0].trained.seen
    cohorts = choose_cohorts(labels, seen, None)
    assert {row.performer for row in cohorts.unseen} == {"Name-s07", "Name-s08"}
    assert "1 test rows are left out" in cohorts.notes[0]
    with pytest.raises(ModiffaeError, match="no validation rows of performers"):
        choose_cohorts(labels, seen, "validation")


def test_tables_that_cannot_serve_are_refused(trained, rehab, write_table, tmp_path):
    unlabelled = [{key: row[key] for key in ("file", "performer", "split")} for row in rehab_rows()]
    for rows, cause in ((unlabelled, "no labels that the model"), (rehab_rows()[72:], "no train")):
        with pytest.raises(ModiffaeError, match=cause):
            evaluate(rehab, trained[0], tmp_path, Options(write_table(rows), **QUICK))


def test_skeletons_whose_labels_name_the_side(cli, data, toy_model, write_table, tmp_path):
    karate = data / "karate"
    techniques = sorted({row.labels["technique"] for row in read_labels(karate).rows})[::3]
    table = write_table(
        [
            {"file": f"{person}/{technique}_{side}_{number:02}.bvh", "split": split}
            | {"technique": technique, "side": side}
            for person, split in (("k1", "train"), ("k3", "test"))
            for technique in techniques
            for side in ("left", "right")
            for number in (1, 2, 3, 4)
        ]
    )
    _, model = toy_model(karate, table, steps=60)
    options = ["--labels", table, "--edits", 8, "--generated", 2, "--pca"]
    outcome = cli("evaluate", karate, "--model", model, "-o", tmp_path, *options)
    assert outcome.code == 0 and "unseen performers: 1, with 16 clips" in outcome.out
    report = json.loads((tmp_path / "report.json").read_text())
    side = report["reading"]["unseen"]["attributes"]["side"]["readers"]["judge"]["recall"]
    assert side["value"] > 0.85 and side["over"] == "clips"
    assert "One person was tested" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("labels", [(), ("<move>",)])
def test_the_least_data_gives_a_report(toy_model, rehab, write_table, tmp_path, labels):
    rows = [rehab_rows()[number] for number in (0, 8, 72)]
    table = write_table([{key: row[key] for key in ("file", "split", *labels)} for row in rows])
    model, _ = toy_model(rehab, table, steps=5)
    report = evaluate(rehab, model, tmp_path, Options(table, generated=1))
    assert report["cohorts"]["unseen"]["clips"] == 1
    assert [one["edits"] for one in report["edits"].values()] == [1] * len(labels)
    assert "too few clips" in report["projection"]["why_not_umap"] or not find_spec("umap")
