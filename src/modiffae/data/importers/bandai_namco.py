"""The walks and runs of Bandai Namco Research's Motiondataset 2, each in one of seven styles."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from modiffae import formats
from modiffae.data.attributes import Attribute
from modiffae.data.importers.filling import finish, importing, nothing_imported
from modiffae.data.importers.report import Report
from modiffae.data.importers.source import SourceFile, check_source, source_files
from modiffae.data.labels import Row
from modiffae.data.licence_files import Licence, is_ordinary, recognise
from modiffae.data.splits import HELD_OUT_SHARE, shuffled
from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically

LICENCE = Licence(
    "CC BY-NC 4.0",
    "Bandai-Namco-Research-Motiondataset-2",
    "Bandai Namco Research Inc., 2022; "
    "https://github.com/BandaiNamcoResearchInc/Bandai-Namco-Research-Motiondataset",
    non_commercial=True,
)
PACES = {"walk": "walk", "walk-turn-left": "walk", "walk-turn-right": "walk", "run": "run"}
STYLES = ("active", "elderly", "exhausted", "feminine", "masculine", "normal", "youthful")
PUBLISHED_RATE = 30

_NAME = re.compile(rf"dataset-2_({'|'.join(PACES)})_({'|'.join(STYLES)})_\d+\.bvh")
_LEFT_OUT = {
    "dataset-1_": "is of dataset 1, which has other styles and few takes of each",
    "dataset-2_raise-up-": "is a hand action, not a walk or a run",
    "dataset-2_wave-": "is a hand action, not a walk or a run",
}
_EXAMPLE = "dataset-2_walk_normal_003.bvh"


def import_bandai_namco(
    source: Path,
    data: Path,
    *,
    seed: int = 0,
    overwrite: bool = False,
    progress: Callable[[str], None] = lambda message: None,
) -> Report:
    """Copy the walks and runs in `source`, a clone or a zip of the repository, into `data`."""
    check_source(source)
    report, licence, others = Report(), LICENCE, []
    rows: dict[str, Row] = {}
    with importing(source, data, overwrite) as destination:
        for file in source_files(source, destination.scratch, report):
            if ".git" in file.path.split("/"):
                continue
            if not file.name.lower().endswith(".bvh"):
                licence = _licence_in(file, report) or licence
                others.append(file.path)
                continue
            try:
                row = _copy(file, destination.scratch, rows, report)
            except ModiffaeError as error:
                report.skip(file.path, str(error))
                continue
            rows[row.file] = row
            if len(rows) % 200 == 0:
                progress(f"{len(rows)} clips copied")
        if not rows:
            raise nothing_imported(source, f"walks or runs of dataset 2, like {_EXAMPLE}", report)
        for path in others:
            report.skip(path, "is not a recording")
        attributes = [
            Attribute(name, "categorical", tuple({str(r.labels[name]) for r in rows.values()}))
            for name in ("pace", "style")
        ]
        finish(destination, attributes, _split(rows, seed), report, licence)
    return report


def _copy(file: SourceFile, scratch: Path, taken: Mapping[str, Row], report: Report) -> Row:
    """Raises, with the reason, for a recording that is left out."""
    published = file.name.lower()
    if not (named := _NAME.fullmatch(published)):
        reasons = (reason for start, reason in _LEFT_OUT.items() if published.startswith(start))
        raise ModiffaeError(next(reasons, f"is not named as published, like {_EXAMPLE}"))
    name = published.removeprefix("dataset-2_")
    if name in taken:
        raise ModiffaeError("another file of this name was imported")
    content = file.read()
    motion = formats.from_bytes(content, file.path)
    for remark in motion.remarks:
        report.note(name, remark)
    if round(motion.rate) != PUBLISHED_RATE:
        report.note(name, f"is at {motion.rate:.4g} Hz, not {PUBLISHED_RATE}")
    write_atomically(scratch / name, content)
    # The actors are not told apart, so each clip stands for its own performer.
    return Row(name, scratch / name, name, "train", {"pace": PACES[named[1]], "style": named[2]})


def _licence_in(file: SourceFile, report: Report) -> Licence | None:
    """The copy's own terms, where they differ: early copies also forbid derivatives."""
    if not is_ordinary(file.name) or file.path.rpartition("/")[0].endswith("Motiondataset-1"):
        return None
    found = recognise(file.read())
    if found is None or LICENCE.name.startswith(found.name):
        return None
    report.note(file.path, f"states {found.name}, not {LICENCE.name}; the clips keep those terms")
    return replace(LICENCE, name=found.name)


def _split(rows: Mapping[str, Row], seed: int) -> list[Row]:
    """Within each movement and style, so that testing leaves out none and training loses none."""
    groups = defaultdict(list)
    for name in rows:
        groups[name.rpartition("_")[0]].append(name)
    tested = {
        name
        for names in groups.values()
        for name in shuffled(names, seed)[: round(HELD_OUT_SHARE * len(names))]
    }
    return [replace(rows[n], split="test") if n in tested else rows[n] for n in sorted(rows)]
