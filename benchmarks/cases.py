"""What is timed, and on how much."""

from collections.abc import Sequence
from dataclasses import dataclass

from modiffae.errors import ModiffaeError

GROWTH = 10  # the larger input, in usual ones
PAPER_CALLS = 2000  # of the decoder for one edit: half to invert the clip, half to decode it
BASELINE, WARM_EDIT = "baseline", "edit-clip"

# A format's name: its suffix.
READERS = {
    "c3d": ".c3d",
    "trc": ".trc",
    "bvh": ".bvh",
    "character": ".glb",
    "csv": ".csv",
    "vicon": ".csv",
    "motive": ".csv",
    "qualisys": ".tsv",
}


@dataclass(frozen=True)
class Input:
    """Files that `inputs.py` makes under this name."""

    name: str
    usual: int
    quick: int
    unit: str


CLIP = Input("clip", 1, 1, "repetitions")
RECORDING = Input("recording", 60, 6, "s")
LONG = Input("long", 360, 12, "s")
TRIAL = Input("trial", 4, 2, "s of walking")
WALK = Input("walk", 60, 6, "s of walking")
MANY = Input("many", 100, 4, "clips")
DATA = Input("data", 100, 20, "clips")
SAMPLES = Input("samples", 20, 2, "clips")


@dataclass(frozen=True)
class Case:
    """Both ways run in the inputs' folder, and write into its `out`.

    Their words may hold the {target} of edits, the input's {amount}, and training's {steps}.
    """

    name: str
    input: Input | None
    command: str | None  # the words after `modiffae`
    job: str | None  # a function in `jobs.py`, and its arguments
    remark: str = ""
    grows: bool = True


def _edit(name: str, input: Input, file: str, change: str) -> Case:
    """From file to file. With --force, an edit that misses its target is written too."""
    option = "--like" if change.endswith(".c3d") else "--set"
    return Case(
        name, input, f"edit {file} {option} {change} --force -o out/", f"edit {change} {file}"
    )


_FILES = {name: f"recording-{name}{suffix}" for name, suffix in READERS.items()}
_WRITERS = {name: (file, file) for name, file in _FILES.items()} | {
    "glb": (_FILES["c3d"], "scene.glb")
}

CASES = (
    Case(BASELINE, None, None, "baseline {calls}", "one edit by the paper's 8×512 decoder"),
    Case("start", None, "--help", "start", "`--help`; importing and `load()`"),
    Case("bind", CLIP, "info clip.c3d", "bind clip.c3d", "finding the body"),
    *(
        Case(f"read-{name}", RECORDING, f"info {file}", f"read {file}")
        for name, file in _FILES.items()
    ),
    *(
        Case(f"write-{name}", RECORDING, f"convert {old} out/{new}", f"write {old} out/{new}")
        for name, (old, new) in _WRITERS.items()
    ),
    Case("prepare", DATA, "prepare data -o out", "prepare"),
    Case("train-fresh", DATA, "train data -o out --steps {steps}", "train {steps}"),
    Case(
        "train-from",
        DATA,
        "train data -o out --steps {steps} --from default",
        "train {steps} default",
        "fine-tuning",
    ),
    Case("train-paper", DATA, None, "paper_step {steps}", "one step, batch 64", grows=False),
    Case("score", CLIP, "score clip.c3d", "score"),
    Case("compare", CLIP, "compare clip.c3d example.c3d", "compare"),
    _edit(WARM_EDIT, CLIP, "clip.c3d", "{target}"),
    _edit("edit-like", CLIP, "clip.c3d", "example.c3d"),
    _edit("edit-bvh", CLIP, "rig.bvh", "form=correct"),
    _edit("edit-gltf", CLIP, "rig.glb", "form=correct"),
    _edit("edit-long", LONG, "long.c3d", "{target}"),
    _edit("edit-trial", TRIAL, "trial.c3d", "speed=1.6"),
    _edit("edit-trial-like", TRIAL, "trial.c3d", "limp.c3d"),
    _edit("edit-walk", WALK, "walk.c3d", "speed=1.6"),
    Case("edit-many", MANY, "edit many/* --set {target} --force -o out/", "edit_files {target}"),
    Case("generate", SAMPLES, "generate -n {amount} --seed 0 -o out", "generate {amount}"),
    Case(
        "evaluate",
        DATA,
        "evaluate data -o out --edits {amount} --generated 20 --pca",
        "evaluate {amount} 20",
        "at most as many edits as clips; PCA",
    ),
    *(
        Case(f"view-{kind}", CLIP, f"view clip.c3d clip.c3d -o out/v.{kind}", f"view out/v.{kind}")
        for kind in ("png", "svg", "gif", "html")
    ),
    Case("studio-open", CLIP, None, "studio open {target}", "from a chosen file to its picture"),
    Case("studio-slider", CLIP, None, "studio slider {target}", "from a move to the new picture"),
)


def choose(names: Sequence[str]) -> list[Case]:
    """The cases of these names, or all. A first word, such as "read", names a whole family."""
    called = {case: {case.name, case.name.partition("-")[0]} for case in CASES}
    if unknown := set(names).difference(*called.values()):
        known = ", ".join(case.name for case in CASES)
        raise ModiffaeError(f"--only {min(unknown)}: is not a case; use {known}")
    return [case for case in CASES if not names or called[case] & set(names)]
