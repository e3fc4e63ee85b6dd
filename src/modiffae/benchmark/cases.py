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


# With --force, the few edits that miss their target are written too, and cost what the others do.
_EDIT = "--set {target} --force -o"
_FILES = {name: f"recording-{name}{suffix}" for name, suffix in READERS.items()}
_LONG = _FILES["c3d"]
_WRITERS = {name: (file, file) for name, file in _FILES.items()} | {"glb": (_LONG, "scene.glb")}

CASES = (
    Case(BASELINE, None, None, "baseline {calls}", "one edit by the paper's 8×512 decoder"),
    Case("start", None, "--help", "start", "`--help`; importing and `load()`"),
    Case("info", CLIP, "info clip.c3d", None),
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
    Case(WARM_EDIT, CLIP, f"edit clip.c3d {_EDIT} out/", "edit {target} clip.c3d", "file to file"),
    Case("edit-many", MANY, f"edit many/* {_EDIT} out/", "edit_files {target}", "file to file"),
    Case("edit-batch", MANY, None, "edit_batch {target}", "without files"),
    Case("edit-long", RECORDING, f"edit {_LONG} {_EDIT} out/", f"edit {{target}} {_LONG}"),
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
    Case("slider", CLIP, None, "slider {target}", "from a move in the studio to the new motion"),
)


def choose(names: Sequence[str]) -> list[Case]:
    """The cases of these names, or all. A first word, such as "read", names a whole family."""
    called = {case: {case.name, case.name.partition("-")[0]} for case in CASES}
    if unknown := set(names).difference(*called.values()):
        known = ", ".join(case.name for case in CASES)
        raise ModiffaeError(f"--only {min(unknown)}: is not a case; use {known}")
    return [case for case in CASES if not names or called[case] & set(names)]
