"""Where a C3D file's frames lie, and how many there are.

The header and the parameters each state this. Where they disagree, the file's length decides.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from modiffae.errors import ModiffaeError
from modiffae.formats.c3d.header import MOST, Header, block_start, stated_rate
from modiffae.formats.c3d.parameters import BLOCK, Groups
from modiffae.formats.c3d.segments import POSE_WORDS, pose_counts
from modiffae.formats.checks import cut_off

_WRAP = MOST + 1
_Value = TypeVar("_Value", int, float)


class Storage(NamedTuple):
    points: int
    analog_words: int  # in each frame
    scale: float  # negative where the data are floats
    data_block: int
    frames: int = 0
    pose_block: int = 0  # where the segments' poses start; 0 without any

    @property
    def words(self) -> int:
        """Of the points and the analog samples, in each frame."""
        return 4 * self.points + self.analog_words


class _Fit(NamedTuple):
    """How well the frames fill their section. Earlier fields count for more."""

    tight: bool  # at most a block is left over
    blank: bool  # what is left over is zeros, as padding is
    stated: bool  # the file gives this number of frames
    filled: bool  # the last frame is not padding


def first_frame_of(header: Header, groups: Groups) -> int:
    return max((_long_range(header, groups) or [header.first_frame])[0], 1)


def settle_storage(content: bytes, header: Header, groups: Groups) -> tuple[Storage, list[str]]:
    """The storage, and remarks on what was chosen or left unread."""
    claims = _Claims(content, header, groups)
    fits = dict(claims.fits())
    fitting = {storage: fit for storage, fit in fits.items() if fit and (fit.tight or fit.blank)}
    best = [storage for storage, fit in fitting.items() if fit == max(fitting.values())]
    disputes = claims.disputes()
    if disputes and len(best) != 1:
        problem = "more than one reading fits" if best else "no reading fits"
        raise ModiffaeError(
            f"is damaged or cut off: its header and parameters disagree on "
            f"{' and '.join(disputes)}, and {problem} its length"
        )
    storage = (best or list(fits))[0]
    start, end, frame_bytes = claims.section(storage)
    if storage.frames < 1:
        raise ModiffaeError("holds no frames")
    if not (fit := fits[storage]):
        raise cut_off(storage.frames, max(end - start, 0) // frame_bytes)
    if not (fit.stated or fit.blank) and end % BLOCK:
        raise ModiffaeError(f"is cut off in the middle of frame {storage.frames + 1:,}")
    remarks = claims.remarks(storage)
    if not best:
        unread = end - start - storage.frames * frame_bytes
        remarks.append(f"the {unread:,} bytes after its {storage.frames:,} frames were not read")
    return storage, remarks


class _Claims:
    """Every value that the file gives for each quantity, the header's first."""

    def __init__(self, content: bytes, header: Header, groups: Groups) -> None:
        self.content = content
        point = groups["POINT"]
        self.pose_bytes = 4 * POSE_WORDS * math.prod(pose_counts(header, groups))
        self.pose_block = int(groups["ROTATION"].number("DATA_START"))
        self.points = _distinct([header.points, *_positive([point.number("USED")])])
        self.analog_words = _analog_words(header, groups)
        self.scales = [s for s in (header.scale, point.number("SCALE")) if s and math.isfinite(s)]
        blocks = _positive([header.data_block, point.number("DATA_START")])
        self.blocks = [block for block in blocks if block not in (1, content[0])]
        self.least = header.last_frame - header.first_frame + 1
        self.frames = _frame_counts(header, groups)
        # Some programs fill the 16-bit counts, and state the true count nowhere.
        self.open_ended = header.last_frame == MOST and max(self.frames, default=0) < self.least
        if not any(self.points) and not self.pose_bytes:
            raise ModiffaeError("holds no markers")
        if not self.scales or not self.blocks:
            raise ModiffaeError("is damaged: its header gives no scale or no start for the data")

    def fits(self) -> Iterator[tuple[Storage, _Fit | None]]:
        """Each way to read the file, with None where it is too short for that."""
        for values in product(self.points, self.analog_words, self._kinds(), self.blocks):
            storage = Storage(*values)
            if not storage.points and not self.pose_bytes:
                continue
            storage = self._with_poses(storage)
            start, end, frame_bytes = self.section(storage)
            stored = max(end - start, 0) // frame_bytes
            # Other programs let the counts wrap around.
            unwrapped = [n + max(stored - n, 0) // _WRAP * _WRAP for n in self.frames]
            stated = _distinct([*self.frames, *unwrapped])
            found = [max(self._unpadded(storage, stored), self.least)] if self.open_ended else []
            for frames in _distinct([*stated, *found]):
                counted = storage._replace(frames=frames)
                yield counted, self._fit(counted, frames in stated)

    def section(self, storage: Storage) -> tuple[int, int, int]:
        """The first byte of the frames, the byte after their room, and the bytes in each."""
        start, size = block_start(storage.data_block), len(self.content)
        if not storage.words:
            return start, size, self.pose_bytes
        end = min(block_start(storage.pose_block), size) if storage.pose_block else size
        return start, end, storage.words * (4 if storage.scale < 0 else 2)

    def disputes(self) -> list[str]:
        quantities: dict[str, Sequence[float]] = {
            "the number of points": self.points,
            "the analog samples in a frame": self.analog_words,
            "the scale": self._kinds(),
            "the first block of data": self.blocks,
            "the number of frames": self.frames,
        }
        return [
            f"{quantity} ({' or '.join(f'{value:.7g}' for value in values)})"
            for quantity, values in quantities.items()
            if len(values) > 1
        ]

    def remarks(self, storage: Storage) -> list[str]:
        remarks = []
        if disputes := self.disputes():
            remarks.append(
                f"its header and parameters disagree on {' and '.join(disputes)}; it was read as "
                f"fits its length: {storage.frames:,} frames of {storage.points} points and "
                f"{storage.analog_words} analog samples"
            )
        if min(self.scales) > 0 and not math.isclose(self.scales[0], self.scales[-1], rel_tol=1e-4):
            remarks.append(
                f"its header's scale of {self.scales[0]:g} was used, "
                f"and not its parameters' {self.scales[-1]:g}"
            )
        return remarks

    def _kinds(self) -> list[float]:
        """A scale for integers, one for floats, or both: only its sign shows in the length."""
        first, last = self.scales[0], self.scales[-1]
        return [first] if (first < 0) == (last < 0) else [first, last]

    def _with_poses(self, storage: Storage) -> Storage:
        if not self.pose_bytes:
            return storage
        if not storage.words:
            block = self.pose_block or storage.data_block
            return Storage(0, 0, -1.0, data_block=block, pose_block=block)
        # The block's number wraps around too; the points' share of the file shows how often.
        start, end, frame_bytes = self.section(storage)
        near = storage.data_block + (end - start) / BLOCK / (1 + self.pose_bytes / frame_bytes)
        wraps = max(round((near - self.pose_block) / _WRAP), 0)
        if self.pose_block + wraps * _WRAP <= storage.data_block:
            raise ModiffaeError("is damaged: it gives no start for its segments' poses")
        return storage._replace(pose_block=self.pose_block + wraps * _WRAP)

    def _unpadded(self, storage: Storage, stored: int) -> int:
        """The frames before the padding. A frame of gaps is not zeros: its residuals are -1."""
        start, end, frame_bytes = self.section(storage)
        padding = BLOCK - len(self.content[end - BLOCK : end].rstrip(b"\0"))
        return min(stored, math.ceil((end - padding - start) / frame_bytes))

    def _fit(self, storage: Storage, stated: bool) -> _Fit | None:
        start, end, frame_bytes = self.section(storage)
        stop = start + storage.frames * frame_bytes
        if storage.frames < 1 or stop > end:
            return None
        blank = self.content.count(0, stop, end) == end - stop
        filled = self.content.count(0, stop - frame_bytes, stop) < frame_bytes
        return _Fit(end - stop <= BLOCK, blank, stated, filled)


def _analog_words(header: Header, groups: Groups) -> list[int]:
    analog, rate = groups["ANALOG"], stated_rate(header, groups)
    if not analog.numbers("USED"):
        return [header.analog_words]
    ratio = analog.number("RATE") / rate if rate else 0
    samples = _positive([header.analog_samples, round(ratio)])
    channels = max(int(analog.number("USED")), 0)
    return _distinct([header.analog_words, *(channels * count for count in samples or [0])])


def _frame_counts(header: Header, groups: Groups) -> list[int]:
    """The header stops at 65,535; parameters may go further."""
    point, full = groups["POINT"], header.last_frame == MOST
    counts = [] if full else [header.last_frame - header.first_frame + 1]
    if long_range := _long_range(header, groups):
        counts.append(long_range[1] - long_range[0] + 1)
    counts.append(int(point.number("LONG_FRAMES")))
    if not (full and point.number("FRAMES") == MOST):
        counts.append(int(point.number("FRAMES")))
    counts = _positive(counts)
    unwrapped = [n for n in counts if not any(m > n and m % _WRAP == n for m in counts)]
    return unwrapped or ([] if full else [0])


def _long_range(header: Header, groups: Groups) -> tuple[int, int] | None:
    """The first and last frames, where TRIAL gives numbers that the header has no room for."""
    start, end = (groups["TRIAL"].numbers(f"ACTUAL_{side}_FIELD") for side in ("START", "END"))
    if len(start) == len(end) == 2 and all(map(math.isfinite, start + end)):
        first, last = (int(low + _WRAP * high) for low, high in (start, end))
        if last >= MOST and header.last_frame in (MOST, last % _WRAP):
            return first, last
    return None


def _positive(values: Iterable[float]) -> list[int]:
    return _distinct(int(value) for value in values if value >= 1)


def _distinct(values: Iterable[_Value]) -> list[_Value]:
    return list(dict.fromkeys(values))
