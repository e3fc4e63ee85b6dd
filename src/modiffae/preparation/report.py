"""One offline page that shows what was decided, with pictures of the doubtful cases."""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from html import escape

import numpy as np

from modiffae.errors import ModiffaeError
from modiffae.preparation.decisions import HEADER, Decision
from modiffae.preparation.outcome import Outcome
from modiffae.preparation.recordings import excerpt, recording_of
from modiffae.preparation.settings import Settings
from modiffae.viewer import style
from modiffae.viewer.actor import cast
from modiffae.viewer.raster import paint
from modiffae.viewer.strip import strip

MOST_PICTURES, _MOST_OF_A_KIND, _MOST_ROWS, _LONGEST_TEXT = 48, 12, 500, 400
_ROUTINE, _MOST_ROUTINE = ("side", "cut"), 2  # topics that need an example, and no review
_PICTURED_FRAMES = 200
_STYLE = f"""
body {{ font: 15px/1.5 system-ui, sans-serif; color: {style.INK}; background: {style.PAPER};
  max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
figure {{ margin: 1rem 0; padding-top: 1rem; border-top: 1px solid {style.GRID} }}
img {{ max-width: 100% }} small {{ color: {style.FAINT_INK} }} table {{ border-collapse: collapse }}
td, th {{ text-align: left; padding: .2rem .6rem; border-bottom: 1px solid {style.GRID} }}
th {{ white-space: nowrap }}
"""


def report_html(outcome: Outcome, settings: Settings) -> str:
    remarked = [each for each in outcome.decisions if each.reasons or not each.keep]
    remarked.sort(key=lambda each: (each.keep, each.topic in _ROUTINE, each.topic))
    figures = [_figure(each, settings.rate) for each in _to_picture(remarked)]
    rows = [_row("td", each.cells) for each in remarked[:_MOST_ROWS]]
    table = _text(outcome.table.name)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Prepared data</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>{_STYLE}</style></head><body>
<h1>Prepared data, at {settings.to_rate:g} Hz</h1>
<ul>{"".join(f"<li>{_text(line)}</li>" for line in outcome.summary())}</ul>
<p>To change a decision, edit <b>{table}</b> in a spreadsheet, and run the same command again
with <code>--decisions</code> and that file.</p>
<h2>Pictures</h2>
<p>Each shows the source, before any mirroring; at most {_MOST_OF_A_KIND} of each kind.</p>
{"".join(figures) or "<p>There is nothing to show.</p>"}
<h2>Decisions with a reason</h2>
<p>{len(rows)} of {len(remarked)} are listed here; {table} has them all.</p>
<table>{_row("th", HEADER)}{"".join(rows)}</table>
</body></html>
"""


def _to_picture(decisions: Sequence[Decision]) -> list[Decision]:
    """The first few of each kind, so that a common kind crowds out no rare one."""
    seen: Counter[tuple[bool, str]] = Counter()
    ranked = []
    for at, each in enumerate(decisions):
        seen[each.keep, each.topic] += 1
        rank = seen[each.keep, each.topic]
        if rank <= (_MOST_ROUTINE if each.topic in _ROUTINE else _MOST_OF_A_KIND):
            ranked.append((rank, at))
    return [decisions[at] for at in sorted(at for _, at in sorted(ranked)[:MOST_PICTURES])]


def _figure(decision: Decision, rate: float | None) -> str:
    """Empty for a recording that cannot be drawn."""
    # A trim can only be judged beside what it took away.
    untrimmed = [reason.split()[-1] for reason in decision.reasons if reason.startswith("T-pose")]
    try:
        motion = recording_of(decision.row, rate)
        first = 0 if "start" in untrimmed else decision.first
        frames = np.arange(motion.frames)[first : None if "end" in untrimmed else decision.stop]
        if len(frames) < 2:
            return ""
        step = 1 + len(frames) // _PICTURED_FRAMES
        shown = excerpt(motion, frames[::step], motion.rate / step)
        picture = paint(strip(cast([shown], [decision.topic])), density=1, oversampling=2)
    except ModiffaeError:
        return ""
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=80)
    return (
        f"<figure><figcaption><b>{'Kept' if decision.keep else 'Dropped'}: "
        f"{_text(decision.row.file)}</b><br>{_text('; '.join(decision.reasons))}<br>"
        f"<small>Times count from frame {first + 1}, at {motion.rate:g} frames a second.</small>"
        '</figcaption><img alt="Keyframes of the recording" '
        f'src="data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"></figure>\n'
    )


def _row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>\n"


def _text(words: str) -> str:
    return escape(words[:_LONGEST_TEXT])
