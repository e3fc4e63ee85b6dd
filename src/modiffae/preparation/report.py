"""One offline page that shows what was decided, with pictures of the doubtful cases."""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.preparation.decisions import HEADER, Decision
from modiffae.preparation.outcome import Outcome
from modiffae.preparation.recordings import excerpt, recording_of
from modiffae.preparation.settings import Settings
from modiffae.viewer.actor import cast
from modiffae.viewer.raster import paint
from modiffae.viewer.strip import strip
from modiffae.viewer.templates import filled

MOST_PICTURES, _MOST_OF_A_KIND, _MOST_ROWS, _LONGEST_TEXT = 48, 12, 500, 400
_ROUTINE, _MOST_ROUTINE = ("side", "cut"), 2  # topics that need an example, and no review
_PICTURED_FRAMES, _LONGEST_TOPIC = 200, 60


@dataclass(frozen=True)
class _Picture:
    jpeg: str  # in base 64
    first: int  # the frame that its times count from, from 1
    rate: float


def report_html(outcome: Outcome, settings: Settings) -> str:
    remarked = [each for each in outcome.decisions if each.reasons or not each.keep]
    remarked.sort(key=lambda each: (each.keep, each.topic in _ROUTINE, each.topic))
    pictures = {at: _picture(remarked[at], settings.rate) for at in _to_picture(remarked)}
    listed = sorted({*range(len(remarked))[:_MOST_ROWS], *pictures})
    kinds: dict[str, list[tuple[int, Decision, _Picture | None]]] = {}
    for at in listed:
        kinds.setdefault(_kind(remarked[at]), []).append((at, remarked[at], pictures.get(at)))
    folder = files("modiffae.preparation")
    return filled(
        folder.joinpath("report.html").read_text("utf-8"),
        style=folder.joinpath("report.css").read_text("utf-8"),
        outcome=outcome,
        rate=f"{settings.to_rate:g}",
        kinds=kinds,
        counts=Counter(map(_kind, remarked)),
        header=HEADER,
        most_of_a_kind=_MOST_OF_A_KIND,
        longest=_LONGEST_TEXT,
    )


def _kind(decision: Decision) -> str:
    return f"{'Kept' if decision.keep else 'Dropped'}: {decision.topic[:_LONGEST_TOPIC]}"


def _to_picture(decisions: Sequence[Decision]) -> list[int]:
    """The places of the first few of each kind, so that a common kind crowds out no rare one."""
    seen: Counter[tuple[bool, str]] = Counter()
    ranked = []
    for at, each in enumerate(decisions):
        seen[each.keep, each.topic] += 1
        rank = seen[each.keep, each.topic]
        if rank <= (_MOST_ROUTINE if each.topic in _ROUTINE else _MOST_OF_A_KIND):
            ranked.append((rank, at))
    return sorted(at for _, at in sorted(ranked)[:MOST_PICTURES])


def _picture(decision: Decision, rate: float | None) -> _Picture | None:
    """None for a recording that cannot be drawn."""
    # A trim can only be judged beside what it took away.
    untrimmed = [reason.split()[-1] for reason in decision.reasons if reason.startswith("T-pose")]
    try:
        motion = recording_of(decision.row, rate)
        first = 0 if "start" in untrimmed else decision.first
        frames = np.arange(motion.frames)[first : None if "end" in untrimmed else decision.stop]
        if len(frames) < 2:
            return None
        step = 1 + len(frames) // _PICTURED_FRAMES
        shown = excerpt(motion, frames[::step], motion.rate / step)
        picture = paint(strip(cast([shown], [decision.topic])), density=1, oversampling=2)
    except ModiffaeError:
        return None
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=80)
    return _Picture(base64.b64encode(file.getvalue()).decode(), first + 1, motion.rate)
