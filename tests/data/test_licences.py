"""A licence goes from a data folder, through preparing and training, to what the model makes."""

import json
from dataclasses import asdict, replace

import pytest
from small_data import SIZE_OPTIONS, contents, write_small, write_uiprmd

import modiffae
from modiffae.data import licences
from modiffae.data.licence_files import LICENCE_NAME, Licence, read_licences, write_licences
from modiffae.errors import ModiffaeError
from modiffae.model.store import save_model

WALKS = Licence("CC BY-NC 4.0", "Studio walks", "The studio; https://example.org", True)
KICKS = Licence("CC0", "Kicks")
NOTE = "the model was trained on data for non-commercial use only (Studio walks, CC BY-NC 4.0)"
MARK = "trained on non-commercial data (CC BY-NC 4.0)"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_a_user_writes_it(tmp_path, encoding):
    text = (
        "# ours\r\nData:  Studio\twalks\r\nLicense: CC BY-NC 4.0\r\n"
        "credit: The studio; https://example.org\r\n \r\n\r\n"
        "licence: Für die Forschung\nnon-commercial: Yes\n\nlicence: Noncommercial use\n\n"
        "licence: Commercial or non-commercial use\nnon-commercial: no\n\nlicence: CC BY NCSA"
    )
    (tmp_path / LICENCE_NAME).write_bytes(text.encode(encoding))
    found = read_licences(tmp_path)
    assert found[:2] == [WALKS, Licence("Für die Forschung", non_commercial=True)]
    assert [one.non_commercial for one in found[2:]] == [True, False, False]
    write_licences(tmp_path, found)
    assert read_licences(tmp_path) == found


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"CC BY-NC 4.0", "line 1: must start with one of 'licence:'"),
        (b"licence: CC0\n\ncredit: us", "line 3: no licence is named"),
        (b"licence: CC0\nlicence: MIT", "line 2: a second 'licence'"),
        (b"licence: ours\nnon-commercial: perhaps", "line 2: 'non-commercial' takes yes or no"),
        (b"licence: " + b"x" * 301, "line 1: is over 300 characters"),
        (b"licence: f\xfcr alle", "is not UTF-8"),
        (b"\n" * 1_000_001, "is over 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_named(tmp_path, content, cause):
    (tmp_path / LICENCE_NAME).write_bytes(content)
    with pytest.raises(ModiffaeError, match=f"{LICENCE_NAME}: {cause}"):
        read_licences(tmp_path)


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("LICENSE", "Attribution-NonCommercial 4.0 International\n\n====", "CC BY-NC 4.0"),
        ("LICENSE.md", "# Attribution-NonCommercial-\nShareAlike 4.0", "CC BY-NC-SA 4.0"),
        ("LICENSE.txt", "\xa9 us. Attribution-NonCommercial-NoDerivs 3.0", "CC BY-NC-ND 3.0"),
        ("licence.txt", "https://creativecommons.org/licenses/by-nc-sa/2.5/", "CC BY-NC-SA 2.5"),
        ("LICENSE", "SPDX-License-Identifier: CC-BY-NC-4.0", "CC BY-NC 4.0"),
        ("LICENSE", "Shared as CC BY-NC, save the pictures", "CC BY-NC"),
        ("LICENSE", "Creative Commons Attribution-ShareAlike 4.0 International", None),
        ("LICENSE", "Free for commercial or non-commercial use, without attribution", None),
        ("LICENSE", "CC BY NCBI", None),
        ("README.md", "CC BY-NC 4.0", None),
    ],
)
def test_an_ordinary_licence_is_recognised(tmp_path, file, text, name):
    (tmp_path / file).write_bytes(text.encode("latin-1"))
    assert read_licences(tmp_path) == ([Licence(name, non_commercial=True)] if name else [])


def test_an_ordinary_licence_counts_unless_it_is_stated_already(tmp_path):
    (tmp_path / "LICENSE").write_text("Attribution-NonCommercial 4.0 International")
    write_licences(tmp_path, [WALKS])
    assert read_licences(tmp_path) == [WALKS]
    write_licences(tmp_path, [KICKS])
    assert [one.name for one in read_licences(tmp_path)] == ["CC0", "CC BY-NC 4.0"]


def test_too_many_licences_are_refused_and_none_dropped(tmp_path):
    write_licences(tmp_path, [Licence("CC0", f"Set {number}") for number in range(50)])
    assert len(licences.gather([tmp_path, tmp_path], {}, print)) == 50
    with pytest.raises(ModiffaeError, match="makes 51 licences"):
        licences.gather([tmp_path], {"licences": [asdict(WALKS)]}, print)


@pytest.mark.parametrize("stored", [None, "CC0", [3, {}], [asdict(KICKS)]])
def test_other_models_have_no_note(stored):
    assert licences.notes({"licences": stored}) == () and not licences.mark({"licences": stored})


def test_an_import_states_its_licence(cli, tmp_path):
    assert cli("import", "uiprmd", write_uiprmd(tmp_path / "in"), "-o", tmp_path / "data").code == 0
    [licence] = read_licences(tmp_path / "data")
    assert (licence.name, licence.data, licence.non_commercial) == ("PDDL", "UI-PRMD", False)


def test_prepare_passes_the_licence_on(cli, tmp_path):
    data, clean = write_small(tmp_path / "data"), tmp_path / "clean"
    write_licences(data, [WALKS])
    assert cli("prepare", data, "-o", clean).code == 0 and read_licences(clean) == [WALKS]
    (data / LICENCE_NAME).unlink()
    assert cli("prepare", data, "-o", clean).code == 0 and read_licences(clean) == []


def test_a_model_carries_the_licences_of_its_folders_and_its_base(cli, tmp_path):
    first, second, third = (
        write_small(tmp_path / name, {name: "train"}) for name in ("Annabel", "Borislav", "Cyprian")
    )
    write_licences(first, [WALKS])
    write_licences(second, [KICKS, WALKS])
    (third / "LICENSE").write_text("Copyright Cyprian. CC BY-NC-SA 4.0")
    base, tuned = tmp_path / "base", tmp_path / "tuned"
    outcome = cli("train", first, second, "-o", base, "--steps=3", *SIZE_OPTIONS)
    assert outcome.err.splitlines()[:2] == [
        f"licence: CC BY-NC 4.0, for non-commercial use only; Studio walks; {WALKS.credit}",
        "licence: CC0; Kicks",
    ]
    assert "licence: CC0" in cli("train", third, "-o", tuned, "--steps=3", "--from", base).err
    shared_alike = Licence("CC BY-NC-SA 4.0", non_commercial=True)
    training = modiffae.load(tuned).training
    assert training["licences"] == [asdict(one) for one in (WALKS, KICKS, shared_alike)]
    assert licences.notes(training) == (NOTE[:-1] + "; CC BY-NC-SA 4.0)",)
    assert not any(b"Cyprian" in content for content in contents(tuned).values())

    (first / LICENCE_NAME).write_text("ours")
    outcome = cli("train", first, "-o", tmp_path / "refused")
    assert outcome.code == 1 and len(outcome.err.splitlines()) == 1
    assert LICENCE_NAME in outcome.err and not (tmp_path / "refused").exists()


@pytest.fixture(scope="module")
def restricted(packaged, tmp_path_factory):
    folder = tmp_path_factory.mktemp("restricted")
    training = {**packaged.training, "licences": [asdict(KICKS), asdict(WALKS)]}
    save_model(replace(packaged.trained, training=training), folder)
    return folder


@pytest.mark.parametrize(("form", "strength"), [("correct", 1), ("correct", 0), ("incorrect", 1)])
def test_every_edit_has_one_note(restricted, packaged, example, form, strength):
    plain, edit = (
        model.edit_and_report(example, {"form": form}, strength)
        for model in (packaged, modiffae.load(restricted))
    )
    assert edit.notes == (*plain.notes, NOTE)
    assert edit.motion.provenance.endswith(MARK) == (edit.motion is not example)
    assert "commercial" not in plain.motion.provenance


def test_the_commands_say_it_and_mark_their_files(cli, restricted, tmp_path):
    made, edited = tmp_path / "generated_0001.c3d", tmp_path / "edited.trc"
    asked = ("--set=exercise=deep_squat", "--set=form=incorrect", "--seed=1", "-n2")
    assert cli("generate", *asked, "-o", tmp_path, "--model", restricted).err.count(NOTE) == 1
    outcome = cli("edit", made, "--set=form=correct", "-o", edited, "--model", restricted, "--json")
    assert outcome.err.count(NOTE) == 1 and json.dumps(NOTE) in outcome.out
    assert all(modiffae.read(path).provenance.endswith(MARK) for path in (made, edited))


def test_decoded_clips_are_marked_too(restricted, example):
    model = modiffae.load(restricted)
    assert model.decode(model.encode(example, 2)).provenance.endswith(MARK)
    assert model.interpolate(example, example, 0.5, 2).provenance.endswith(MARK)
