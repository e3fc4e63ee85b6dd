"""C3D events. The file counts their time from frame 1, whichever frame it starts at."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from modiffae.formats.c3d.parameters import BYTE, FLOAT, INTEGER, Group, Groups
from modiffae.formats.c3d.processors import Processor
from modiffae.formats.c3d.text import decode_text
from modiffae.motion import Event

# Old files keep up to 18 events in the header, at these bytes.
_HEADER_COUNT, _HEADER_TIMES, _HEADER_LABELS, _HEADER_SLOTS = 300, 304, 396, 18


def header_events(content: bytes, processor: Processor, start: float) -> list[Event]:
    """`start` is the time of the first frame, in seconds."""
    used = int(processor.integers(content, _HEADER_COUNT, 1)[0])
    if not 0 < used <= _HEADER_SLOTS:
        return []
    times = processor.floats(content, _HEADER_TIMES, used).tolist()
    labels = [decode_text(content[at : at + 4]) for at in range(_HEADER_LABELS, 512, 4)]
    return [Event(label, time - start) for label, time in zip(labels, times, strict=False)]


def group_events(group: Group, start: float) -> list[Event]:
    times = group.numbers("TIMES")  # minutes and seconds in turn
    if "USED" in group.members:
        times = times[: 2 * max(0, int(group.number("USED")))]
    texts = [chain(group.texts(name), repeat("")) for name in ("LABELS", "CONTEXTS", "SUBJECTS")]
    rows = zip(times[::2], times[1::2], *texts, strict=False)
    return [
        Event(label, 60 * minutes + seconds - start, context, subject)
        for minutes, seconds, label, context, subject in rows
    ]


def merge_events(listed: list[Event], in_header: list[Event]) -> tuple[Event, ...]:
    """Some programs repeat the EVENT group in the header, with the labels shortened."""
    new = [old for old in in_header if all(abs(old.time - e.time) > 1e-4 for e in listed)]
    return tuple(event for event in listed + new if math.isfinite(event.time))


def set_events(groups: Groups, events: Sequence[Event], start: float, before: Group) -> None:
    """Replace the EVENT group. Events that `before` had keep their descriptions and icons."""
    groups.pop("EVENT", None)
    if before.name and list(events) == group_events(before, start):
        groups["EVENT"] = before.copy()
        return
    if not events:
        return
    rows: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, event in enumerate(group_events(before, 0)):
        rows[event.label, event.context].insert(0, row)
    origins = [(rows[event.label, event.context] or [-1]).pop() for event in events]

    group = groups["EVENT"] = Group()
    group.set_numbers("USED", INTEGER, min(len(events), 0xFFFF))
    group.set_texts("CONTEXTS", [event.context for event in events])
    group.set_texts("LABELS", [event.label for event in events])
    group.set_texts("SUBJECTS", [event.subject for event in events])
    descriptions = dict(enumerate(before.texts("DESCRIPTIONS")))
    group.set_texts("DESCRIPTIONS", [descriptions.get(row, "") for row in origins])
    times = np.array([event.time + start for event in events])
    minutes = np.trunc(times / 60)
    group.set_numbers("TIMES", FLOAT, np.stack([minutes, times - 60 * minutes], axis=1))
    for name, kind in (("ICON_IDS", INTEGER), ("GENERIC_FLAGS", BYTE)):
        known = {row: n for row, n in enumerate(before.numbers(name)) if 0 <= n < 256}
        group.set_numbers(name, kind, [known.get(row, 0) for row in origins])
    if "EVENT_CONTEXT" not in groups:
        _declare_contexts(groups.ensure("EVENT_CONTEXT"), events)


def _declare_contexts(group: Group, events: Sequence[Event]) -> None:
    contexts = sorted({event.context for event in events})
    group.set_numbers("USED", INTEGER, len(contexts))
    group.set_numbers("ICON_IDS", INTEGER, [0] * len(contexts))
    group.set_texts("LABELS", contexts)
    group.set_texts("DESCRIPTIONS", contexts)
    group.set_numbers("COLOURS", INTEGER, [[128] * 3] * len(contexts))
