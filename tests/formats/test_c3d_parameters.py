"""What a C3D file's parameters keep when it is written again: their bytes and their order."""

import json
import pickle
from dataclasses import replace

import pytest

from modiffae import formats
from modiffae.formats.c3d.parameters import Group
from modiffae.motion import Event

WORD = "~~~~"  # stands for four bytes of any encoding
ENCODED = [
    "Jörg".encode("cp1252"),
    "山田".encode("shift_jis"),
    "Иван".encode("cp1251"),
    b"a\x81\xa0\x85",
]


def shortened(motion):
    return replace(motion, positions=motion.positions[:-2], analog=(), provenance="edited")


def order_of(motion):
    return [(title, list(group.members)) for title, group in motion.extras["c3d"].groups.items()]


@pytest.fixture
def worded(markers, again):
    """A file with WORD in every place that holds text."""
    names = [f"{WORD}:{name}" for name in "ABC"]
    motion = again(replace(markers, names=names, events=(Event(WORD, 0, WORD, WORD),)), ".c3d")
    groups = motion.extras["c3d"].groups
    groups["POINT"].set_texts("DESCRIPTIONS", [WORD] * 3)
    groups["EVENT"].set_texts("DESCRIPTIONS", [WORD])
    groups["SUBJECTS"] = Group(name="Subjects")
    groups["SUBJECTS"].set_texts("NAMES", [WORD])
    groups["SUBJECTS"].set_text(WORD, "a parameter with such a name")
    for title in ("POINT", "EVENT", "SUBJECTS", "ANALOG", "TRIAL"):
        group = groups[title]
        group.description = WORD.encode()
        for key, member in group.members.items():
            group.members[key] = member._replace(description=WORD.encode())
    return formats.to_bytes(motion, ".c3d")


@pytest.mark.parametrize("word", ENCODED)
def test_text_in_any_encoding_is_carried_byte_for_byte(worded, word):
    content = worded.replace(WORD.encode(), word)
    motion = formats.from_bytes(content, "a.c3d")
    assert formats.to_bytes(motion, ".c3d") == content

    edit = replace(shortened(motion), events=(replace(motion.events[0], time=0.02),))
    written = formats.to_bytes(pickle.loads(pickle.dumps(edit)), ".c3d")
    assert written.count(word) == content.count(word) > 30
    assert b"Subjects" in written


@pytest.mark.parametrize("word", ENCODED)
@pytest.mark.parametrize("suffix", [".trc", ".csv"])
def test_such_text_goes_to_other_formats_as_utf8(worded, word, suffix, again):
    motion = formats.from_bytes(worded.replace(WORD.encode(), word), "a.c3d")
    assert again(motion, suffix).names == motion.names
    assert "\ufffd" not in json.dumps(motion.names, ensure_ascii=False).encode().decode()


def test_latin_1_is_shown_as_its_letters(shared):
    motion = formats.read(shared / "faults" / "latin1.c3d")
    assert (motion.names[0], motion.events[0].label) == ("Jörg:LFHD", "Départ")
    assert formats.to_bytes(shortened(motion), ".c3d").count(b"J\xf6rg") == 39 + 2


def test_groups_and_parameters_keep_their_order(markers, again):
    motion = again(replace(markers, events=(Event("Off", 0),)), ".c3d")
    groups = motion.extras["c3d"].groups
    for title in reversed(list(groups)):
        group = groups[title] = groups.pop(title)
        group.members = dict(reversed(group.members.items()))
    assert order_of(again(motion, ".c3d")) == order_of(motion)
    edit = replace(shortened(motion), events=(Event("On", 0),))
    assert order_of(again(edit, ".c3d"))[:-1] == order_of(motion)


def test_real_files_keep_their_order(real, again):
    def listed(motion):
        return [(title, key) for title, keys in order_of(motion) for key in keys]

    for name, motion in real.items():
        if name.endswith(".c3d"):
            before, whole = listed(motion), listed(again(motion, ".c3d"))
            assert [key for key in whole if key in before] == before, name
            edit = listed(again(shortened(motion), ".c3d"))
            assert [key for key in edit if key in before] == [k for k in before if k in edit], name
