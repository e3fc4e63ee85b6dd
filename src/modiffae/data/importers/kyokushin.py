"""The Kyokushin karate data set (Szczęsna, Błaszczyszyn and Pawlyta, 2021)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from modiffae import formats
from modiffae.data.attributes import Attribute, Label
from modiffae.data.destination import Destination
from modiffae.data.importers import kyokushin_recording as recording
from modiffae.data.importers.duplicates import find_duplicates, trace
from modiffae.data.importers.filling import finish, importing, nothing_imported, put_aside
from modiffae.data.importers.kyokushin_grades import GRADE, read_grades
from modiffae.data.importers.report import Report
from modiffae.data.importers.source import SourceFile, check_source, source_files
from modiffae.data.labels import Row
from modiffae.data.licence_files import Licence
from modiffae.data.splits import Split, shuffled
from modiffae.errors import ModiffaeError
from modiffae.motion import Array

LICENCE = Licence("CC0", "Kyokushin karate", "Szczęsna, Błaszczyszyn and Pawlyta, 2021")
URL = "https://ndownloader.figshare.com/files/24601187"
ZIP_NAME = "Karate.zip"
TEST_ATHLETES = ("B0372", "B0401")  # the paper's authors use either
VALIDATION_CLIPS = 2  # for each athlete and technique
PAPER_CLIPS, PAPER_DUPLICATES = 4315, 1001


@dataclass(frozen=True)
class _Clip:
    stem: str  # its name in the data folder
    origin: str  # the file and repetition that it was cut from
    staged: Path
    athlete: str
    technique: str
    from_defender: bool
    trace: Array


def import_kyokushin(
    source: Path,
    data: Path,
    *,
    participants: Path | None = None,
    test_athlete: str | None = None,
    seed: int = 0,
    overwrite: bool = False,
    progress: Callable[[str], None] = lambda message: None,
) -> Report:
    """Cut the recordings in `source`, a folder or zip, into labelled clips in `data`."""
    check_source(source)
    report = Report()
    with importing(source, data, overwrite, participants) as destination:
        grades = read_grades(source, participants, destination.scratch, report)
        files = source_files(source, destination.scratch, report)
        clips: list[_Clip] = []
        for count, file in enumerate((f for f in files if f.name.lower().endswith(".c3d")), 1):
            clips += _cut(file, destination, report)
            if count % 50 == 0:
                progress(f"{count} files read, {len(clips)} repetitions")
        if not clips:
            raise nothing_imported(source, "files like 2017-01-31-B0367-S01-E01-T01.c3d", report)
        kept = _without_duplicates(clips, report)
        report.note(
            f"{len(clips)} repetitions, of which {len(clips) - len(kept)} are duplicates",
            f"the paper counts {PAPER_CLIPS} repetitions and {PAPER_DUPLICATES} duplicates",
        )
        rows = _split(list(_rows(kept, grades)), test_athlete, seed, report)
        for athlete in sorted({row.performer for row in rows} - set(grades)):
            report.note(athlete, "has no grade in the table of participants; left blank")
        techniques = tuple(sorted({clip.technique for clip in kept}))
        attributes = [Attribute("technique", "categorical", techniques), GRADE]
        finish(destination, attributes, rows, report, LICENCE)
    return report


def _cut(file: SourceFile, destination: Destination, report: Report) -> Iterator[_Clip]:
    note = partial(report.note, file.path)
    try:
        named = recording.parse_trial(file.name)
        motion = formats.from_bytes(file.read(), file.path)
        trial = recording.true_trial(named, motion, note)
        athlete, positions = recording.striker(trial, motion, note)
        spans = recording.repetitions(motion, note)
    except ModiffaeError as error:
        report.skip(file.path, str(error))
        return
    technique = recording.TECHNIQUES[trial.technique]
    for number, span in enumerate(spans, 1):
        origin = f"{file.path}, repetition {number}"
        frames = trace(positions[span])
        if len(frames) < 2:
            report.skip(origin, "shows the hands and feet for less than two frames")
            continue
        yield _Clip(
            f"{athlete}/{technique}_{trial}_{number:02d}",
            origin,
            put_aside(destination, positions[span], motion.rate),
            athlete,
            technique,
            trial.condition == recording.DEFENDER,
            frames,
        )


def _without_duplicates(clips: Sequence[_Clip], report: Report) -> list[_Clip]:
    """Of two copies, the one from the striker's own file stays."""
    ranked = sorted(clips, key=lambda clip: (clip.from_defender, clip.stem))
    originals = find_duplicates([clip.trace for clip in ranked])
    for index, original in originals.items():
        copy, kept = ranked[index], ranked[original]
        pair = f"{copy.origin} = {kept.origin}"
        report.skip(pair, "duplicate")
        if (copy.athlete, copy.technique) != (kept.athlete, kept.technique):
            report.note(pair, "copies differ in athlete or technique; the second was kept")
    return [clip for index, clip in enumerate(ranked) if index not in originals]


def _rows(clips: Sequence[_Clip], grades: Mapping[str, Label]) -> Iterator[Row]:
    uses: Counter[str] = Counter()  # a trial's number may be used again on another day
    for clip in sorted(clips, key=lambda clip: clip.stem):
        uses[clip.stem] += 1
        file = clip.stem + (f"_{uses[clip.stem]}" if uses[clip.stem] > 1 else "") + ".c3d"
        labels = {"technique": clip.technique, "grade": grades.get(clip.athlete)}
        yield Row(file, clip.staged, clip.athlete, "train", labels)


def _split(rows: Sequence[Row], test_athlete: str | None, seed: int, report: Report) -> list[Row]:
    tested = _test_athlete(sorted({row.performer for row in rows}), test_athlete, seed, report)
    groups = defaultdict(list)
    for row in rows:
        groups[row.performer, row.labels["technique"]].append(row.file)
    splits: dict[str, Split] = {}
    for (athlete, _), files in groups.items():
        if athlete == tested:
            splits |= dict.fromkeys(files, "test")
        else:
            count = min(VALIDATION_CLIPS, len(files) - 1)
            splits |= dict.fromkeys(shuffled(files, seed)[:count], "validation")
    return [replace(row, split=splits.get(row.file, "train")) for row in rows]


def _test_athlete(athletes: list[str], asked: str | None, seed: int, report: Report) -> str | None:
    if asked is not None:
        if asked.upper() not in athletes:
            raise ModiffaeError(f"--test-athlete {asked}: the athletes are {', '.join(athletes)}")
        return asked.upper()
    if len(athletes) == 1:
        report.note(athletes[0], "is the only athlete, so there is no test split")
        return None
    chosen = next(a for a in (*TEST_ATHLETES, *shuffled(athletes, seed)) if a in athletes)
    if chosen not in TEST_ATHLETES:
        report.note(chosen, f"is the test athlete, as {' and '.join(TEST_ATHLETES)} are absent")
    return chosen
