"""All but training works without the extras' libraries, and the rest says how to install them."""

import json
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import generated
import pytest
from small_data import write_uiprmd

import modiffae
from modiffae.extras import EXTRAS, needing_extra

TESTS = Path(__file__).parent
FORMAT_1 = TESTS / "model" / "format_1"
LIBRARIES = sorted({name for names in EXTRAS.values() for name in names})

# Runs each command or line of Python, and reports its exit code, messages and refused imports.
WITHOUT_EXTRAS = """
import contextlib, io, json, sys

libraries, jobs = json.load(sys.stdin)

class Absent:
    def find_spec(name, *_):
        if name in libraries:
            refused.append(name)
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, Absent)
refused, outcomes = [], {}
import modiffae.cli

for name, job in jobs.items():
    code, said = 0, io.StringIO()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
        try:
            exec(job) if isinstance(job, str) else modiffae.cli.main(job)
        except SystemExit as stop:
            code = stop.code or 0
        except Exception as error:
            code = "ours" if isinstance(error, modiffae.ModiffaeError) else repr(error)
            print(error, file=said)
    outcomes[name], refused = [code, said.getvalue(), refused], []
print(json.dumps(outcomes))
"""
PLAIN = {
    "info": ["info", "poor.c3d"],
    "convert": ["convert", "poor.c3d", "poor.trc"],
    "score": ["score", "poor.c3d", "walk.c3d"],
    "edit": ["edit", "poor.c3d", "--set", "form=correct", "--force", "-o", "edited.c3d"],
    "like": ["edit", "poor.c3d", "--like", "good.c3d", "-o", "liked.c3d"],
    "walk": ["edit", "walk.c3d", "--set", "speed=1.5", "-o", "faster.c3d"],
    "format 1": [
        *["edit", "poor.c3d", "--set", "move=leg_raise", "--force", "-o", "old.c3d", "--model"],
        str(FORMAT_1 / "markers"),
    ],
    "compare": ["compare", "poor.c3d", "good.c3d"],
    "view": ["view", "poor.c3d", "-o", "poor.html"],
    "demo": ["demo"],
    "generate": ["generate", "--set", "form=correct", "--seed", "0", "-o", "made"],
    "import": ["import", "uiprmd", "published", "-o", "imported"],
    "prepare": ["prepare", "takes", "-o", "prepared"],
    "studio": "import modiffae.viewer.studio",
    "interpolate": "modiffae.load().interpolate(*map(modiffae.read, ['poor.c3d', 'good.c3d']), .5)",
}
NEEDING = {
    "train": ("train", ["train", "takes", "-o", "model"]),
    "evaluate": ("train", ["evaluate", "takes", "-o", "report"]),
    "reproduce": ("train", ["reproduce", "published", "-o", "paper"]),
    "paper model": ("train", ["score", "poor.c3d", "--model", str(FORMAT_1 / "paper")]),
    "svg": ("figures", ["view", "poor.c3d", "-o", "poor.svg"]),
    "train()": ("train", "from modiffae.training.run import train"),
    "evaluate()": ("train", "from modiffae.evaluation.run import evaluate"),
    "load()": ("train", f"modiffae.load({str(FORMAT_1 / 'paper')!r})"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, person = tmp_path_factory.mktemp("plain"), generated.person("di")
    takes = {
        "poor": generated.perform(person, "deep_squat", "incorrect"),
        "good": generated.perform(person, "deep_squat", "correct"),
        "walk": generated.walk(person),
        "takes/set": generated.perform_set(person, "deep_squat"),
    }
    for name, take in takes.items():
        modiffae.write(generated.SYSTEMS["Plug-in Gait"](take), folder / f"{name}.c3d")
    (folder / "takes" / "labels.csv").write_text("file,exercise\nset.c3d,deep_squat\n")
    write_uiprmd(folder / "published")
    return folder


@pytest.fixture(scope="module")
def outcomes(folder):
    jobs = PLAIN | {name: job for name, (_, job) in NEEDING.items()}
    command, given = [sys.executable, "-c", WITHOUT_EXTRAS], json.dumps([LIBRARIES, jobs])
    done = subprocess.run(command, input=given, capture_output=True, text=True, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", PLAIN)
def test_it_works_and_never_asks_for_an_extra(outcomes, name):
    code, said, refused = outcomes[name]
    assert (code, refused) == (0, []), said


@pytest.mark.parametrize("name", NEEDING)
def test_what_needs_an_extra_gives_the_one_line_that_installs_it(outcomes, name):
    (extra, job), (code, said, _) = NEEDING[name], outcomes[name]
    assert code == ("ours" if isinstance(job, str) else 1)
    [line] = said.splitlines()
    assert line.endswith(f'pip install ".[{extra}]"')


def test_another_missing_module_is_not_blamed_on_an_extra():
    with pytest.raises(ModuleNotFoundError, match="no_such"), needing_extra("train", "this"):
        import no_such_library  # noqa: F401


def test_only_the_extras_bring_their_libraries():
    project = tomllib.loads((TESTS.parent / "pyproject.toml").read_text())["project"]
    optional, homes = project["optional-dependencies"], packages_distributions()
    for extra, libraries in EXTRAS.items():
        included = [name for name in optional if f"modiffae[{name}]" in optional[extra]]
        brought = " ".join(each for name in (extra, *included) for each in optional[name])
        for home in (homes[library][0].replace("_", "-") for library in libraries):
            assert home in brought and home not in " ".join(project["dependencies"])
