"""Redirected output on Windows has a code page, in which most names cannot be written."""

import json
import os
import subprocess
import sys

import pytest
import recordings as r

import modiffae


def redirected(*arguments):
    command = [sys.executable, "-m", "modiffae", *arguments]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(command, env=environment, capture_output=True, encoding="cp1252")


@pytest.fixture(autouse=True)
def clip(example, in_a_folder_of_its_own):
    modiffae.write(r.prefixed(example, "Łukasz"), "Łukasz é.c3d")


@pytest.mark.parametrize("command", [["info"], ["edit", "--set=form=correct", "-o", "out"]])
def test_text_escapes_only_what_the_code_page_lacks(command):
    outcome = redirected(*command, "Łukasz é.c3d", "Łódź.c3d")
    assert outcome.stdout.startswith("\\u0141ukasz é.c3d")
    assert outcome.stderr == "\\u0141ód\\u017a.c3d: no such file\n"


def test_json_keeps_the_name():
    [facts] = json.loads(redirected("info", "Łukasz é.c3d", "--json").stdout)
    assert (facts["file"], facts["subjects"]) == ("Łukasz é.c3d", ["Łukasz"])
