"""The cases' work through Python: `python -m benchmarks.jobs ANSWER JOB ARGUMENT...`.

Each job imports only what it uses, so that the peak memory is its own.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import modiffae
from benchmarks.timing import Timing, once, warm
from modiffae.errors import ModiffaeError

_CLIP = "clip.c3d"


def make_inputs(orders: str, data: str) -> Timing:
    """Its note is the target of the edits."""
    from benchmarks.inputs import make

    return Timing(note=make(json.loads(orders), Path(data) if data else None))


def baseline(calls: str) -> Timing:
    from benchmarks.baseline import time_paper_edit

    return time_paper_edit(int(calls))


def start() -> Timing:
    return Timing(once(lambda: modiffae.load()))


def read(file: str) -> Timing:
    return warm(lambda: modiffae.read(file))


def write(source: str, file: str) -> Timing:
    motion = modiffae.read(source)
    return warm(lambda: modiffae.write(motion, file))


def prepare() -> Timing:
    from modiffae import preparation

    return Timing(once(lambda: preparation.prepare("data", "out")))


def train(steps: str, base: str = "") -> Timing:
    from benchmarks.training import time_training
    from modiffae.model.description import model_folder
    from modiffae.training.run import Settings

    return time_training(Settings(steps=int(steps), base=model_folder(base) if base else None))


def paper_step(steps: str) -> Timing:
    import torch

    if not torch.cuda.is_available():
        return Timing(note="no GPU")
    from benchmarks.training import time_training
    from modiffae.training.run import Settings

    whole = time_training(Settings(recipe="paper", steps=int(steps)))
    return Timing(whole.parts["step"], note=torch.cuda.get_device_name())


def score() -> Timing:
    model = modiffae.load()
    return warm(lambda: model.score(modiffae.read(_CLIP)))


def bind(file: str) -> Timing:
    from modiffae.body import bind

    body, motion = modiffae.load().trained.body, modiffae.read(file)
    return warm(lambda: bind.bind(body, motion))


def compare() -> Timing:
    return warm(lambda: modiffae.compare(modiffae.read(_CLIP), modiffae.read("example.c3d")))


def edit(change: str, *files: str) -> Timing:
    """`change` is NAME=VALUE, or an example's file."""
    from modiffae.model.description import packaged_with

    targets = dict([change.split("=", 1)]) if "=" in change else {}
    model = modiffae.load(packaged_with(targets))

    def work() -> None:
        like = () if targets else modiffae.read(change)
        edits = model.edit_many(map(modiffae.read, files), targets, like=like, force=True)
        for file, outcome in zip(files, edits, strict=True):
            if isinstance(outcome, ModiffaeError):
                raise outcome
            modiffae.write(outcome.motion, Path("out", Path(file).name))

    return warm(work)


def edit_files(target: str) -> Timing:
    return edit(target, *map(str, sorted(Path("many").iterdir())))


def generate(count: str) -> Timing:
    model = modiffae.load()
    return warm(lambda: model.generate(count=int(count), seed=0), model.example)


def evaluate(edits: str, generated: str) -> Timing:
    from modiffae.evaluation import run

    model, options = (
        modiffae.load(),
        run.Options(edits=int(edits), generated=int(generated), umap=False),
    )
    return Timing(once(lambda: run.evaluate("data", model, "out", options)))


def view(file: str) -> Timing:
    from modiffae import viewer

    motion = modiffae.read(_CLIP)
    return warm(lambda: viewer.view([motion, motion], file))


def studio(action: str, target: str) -> Timing:
    from benchmarks.studio import time_studio

    return time_studio(Path(_CLIP), action, target)


if __name__ == "__main__":
    answer, job, *arguments = sys.argv[1:]
    try:
        Path(answer).write_text(json.dumps(asdict(globals()[job](*arguments))))
    except ModiffaeError as error:
        sys.exit(" ".join(str(error).splitlines()))
