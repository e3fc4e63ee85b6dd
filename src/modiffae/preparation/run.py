"""The whole preparation: decide about every recording, then write the clean folder."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath

from modiffae.body.body import Body
from modiffae.data.destination import open_destination
from modiffae.data.labels import LabelTable, Row, read_labels, write_labels
from modiffae.data.licence_files import LICENCE_NAME, read_licences, write_licences
from modiffae.errors import ModiffaeError
from modiffae.files import write_atomically
from modiffae.formats import to_bytes
from modiffae.preparation.cleaning import clean_clip, clean_walk, limits_of
from modiffae.preparation.deciding import Judge
from modiffae.preparation.decisions import Decision, format_decisions, read_decisions
from modiffae.preparation.outcome import Outcome
from modiffae.preparation.record import REPORT_NAME, Record
from modiffae.preparation.recordings import bodies_of, cause, performer_in
from modiffae.preparation.report import report_html
from modiffae.preparation.settings import Settings
from modiffae.preparation.walk_deciding import WalkJudge

Place = str | os.PathLike[str]
_PROGRESS_EVERY = 500  # recordings


def prepare(
    data: Place,
    output: Place,
    settings: Settings | None = None,
    *,
    labels: Place | None = None,
    decisions: Place | None = None,
    overwrite: bool = False,
    progress: Callable[[str], None] = lambda message: None,
) -> Outcome:
    """Write clean clips of the folder `data`, with their labels, a report and the decisions.

    The rows of a `decisions` table replace the automatic ones of the recordings that it names.
    """
    settings, folder = settings or Settings(), Path(output)
    table = read_labels(Path(data), Path(labels) if labels else None)
    licences = read_licences(table.folder)
    own_table = Path(decisions) if decisions else None
    replayed = read_decisions(own_table, table) if own_table else {}
    inputs = [table.path, own_table, *(row.path for row in table.rows)]
    with open_destination(folder, table.folder, inputs, overwrite) as destination:
        record, ready = Record(destination, table, own_table), destination.ready
        record.check([*_likely_names(table), *[LICENCE_NAME] * bool(licences)])
        # Held-out rows must not shape what is trained on.
        usual = [row for row in table.rows if row.split == "train"] or table.rows
        body, walker = bodies_of(usual, settings.rate)
        about = table, usual, settings
        judge = WalkJudge(body, walker, *about) if walker else Judge(body, *about)
        for row in _each_row(table, "Checking", progress):
            judge.look_at(row)
        planned = judge.decide() | replayed
        notes = [*limits_of(body, walker is not None), *judge.notes]
        if own_table:
            judge.check(own_table, replayed)
            if unlisted := len(planned) - len(replayed):
                notes.append(
                    f"{unlisted} recordings are not in {own_table.name}: the rules decided."
                )

        done: list[Decision] = []
        rows: list[Row] = []
        for row in _each_row(table, "Writing", progress):
            clips = _clips(body, walker, planned[row.file], settings)
            for number, (decision, clip) in enumerate(clips, 1):
                done.append(decision)
                if clip:
                    ending = f"_{number:02}" if len(planned[row.file]) > 1 else ""
                    file = _free_name(ready, row.file, ending, body)
                    write_atomically(ready / file, clip)
                    rows.append(replace(row, file=file, path=folder / file))
        if not rows:
            example = f"{done[0].row.file}: {'; '.join(done[0].reasons) or 'dropped by hand'}"
            raise ModiffaeError(f"{table.path}: no clip is left; for example, {example}")
        places = folder / REPORT_NAME, folder / record.decisions_name
        outcome = Outcome(tuple(done), tuple(rows), tuple(notes), *places)
        write_licences(ready, licences)
        write_labels(ready, table.attributes, rows)
        write_atomically(ready / outcome.table.name, format_decisions(done))
        write_atomically(ready / REPORT_NAME, report_html(outcome, settings))
        record.move_in(settings)
    return outcome


def _each_row(table: LabelTable, doing: str, progress: Callable[[str], None]) -> Iterator[Row]:
    for done, row in enumerate(table.rows):
        if done % _PROGRESS_EVERY == 0:
            progress(f"{doing} recording {done + 1} of {len(table.rows)}")
        yield row


def _likely_names(table: LabelTable) -> Iterator[str]:
    """Of each recording's first clip, cut or not. The others are known only after the work."""
    for row in table.rows:
        source = PurePosixPath(row.file)
        suffix = ".bvh" if source.suffix.lower() == ".bvh" else ".c3d"
        yield from (f"{source.with_suffix('')}{ending}{suffix}" for ending in ("", "_01"))


def _clips(
    body: Body, walker: Body | None, decisions: Sequence[Decision], settings: Settings
) -> Iterator[tuple[Decision, bytes | None]]:
    """One recording's decisions as they were carried out, each with its clip's file if kept."""
    person = None
    for decision in decisions:
        content = None
        if decision.keep:
            try:
                person = person or performer_in(walker or body, decision.row, settings.rate)
                if walker:
                    clip = clean_walk(body, walker, person, decision, settings.to_rate)
                else:
                    clip = clean_clip(body, person, decision, settings.to_rate)
                content = to_bytes(clip, _suffix(body))
            except ModiffaeError as error:
                decision = decision.because(f"unusable: {cause(error, decision.row)}", drop=True)
        yield decision, content


def _suffix(body: Body) -> str:
    return ".bvh" if body.layout and body.layout.skeleton else ".c3d"


def _free_name(folder: Path, source: str, ending: str, body: Body) -> str:
    """The source's own, numbered if another recording's clip has taken it."""
    stem = f"{PurePosixPath(source).with_suffix('')}{ending}"
    names = (f"{stem}{f'-{n}' if n > 1 else ''}{_suffix(body)}" for n in count(1))
    return next(name for name in names if not (folder / name).exists())
