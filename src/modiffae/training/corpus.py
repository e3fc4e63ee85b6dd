"""The clips of a label table, read, placed and held on disk."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from modiffae.body.axes import guess_scale
from modiffae.body.bind import bind
from modiffae.body.binding import Binding, Span, check_recording
from modiffae.body.body import Body
from modiffae.body.fitting import POSES_PER_CLIP
from modiffae.body.human.binding import bind_human
from modiffae.body.human.discovery import discover_human
from modiffae.body.own.discovery import discover_body, discover_layout, usual_up
from modiffae.body.timing import bridge_gaps
from modiffae.data.attributes import Attribute
from modiffae.data.labels import Row
from modiffae.data.seen import clip_checksum
from modiffae.errors import ModiffaeError
from modiffae.features.clip import Clip
from modiffae.features.route import clip_of, split_route
from modiffae.files import write_atomically
from modiffae.formats import read
from modiffae.model.records import pack
from modiffae.motion import Array, Motion
from modiffae.segments.repetitions import Templates
from modiffae.segments.strides import NO_STRIDES, even_cuts, find_walks, is_locomotion, mean_stride
from modiffae.segments.takes import Take
from modiffae.training.cache import Cache
from modiffae.training.prefixes import without_prefix
from modiffae.training.uncut import Glance, find_takes

_SURVEYED = 400  # clips from which the body is worked out
_SURVEYED_FRAMES = 400_000
LONGEST_SECONDS = 30.0
_VOTING = 40  # clips that say whether a set is one of walks
_AVERAGED = 3  # strides in one clip, at most
_CACHE_LAYOUT = 7  # raised whenever what is cached of a clip changes
_NO_REPETITIONS = "no repetition in this take is like those of the others"
# A row's number, its file's checksum, and its clips with their spans in a take.
_Found = tuple[int, str, Sequence[tuple[Span | None, Clip]] | ModiffaeError]


@dataclass(frozen=True, eq=False)
class Corpus:
    body: Body
    rows: tuple[Row, ...]  # one for each clip, so a take or a long walk has several
    skipped: tuple[str, ...]  # each names a file and the reason
    frames: Array  # (all frames, points, 3)
    bounds: Array  # (rows, 2): where each clip's frames begin and end
    spans: tuple[Span | None, ...]  # each clip's frames in its file, if it was cut from a take
    details: tuple[dict[str, Any], ...]  # each clip's checksum, and its fields but for its points
    cache: Cache
    strides: bool = False  # each clip is a mean stride

    @property
    def checksums(self) -> frozenset[str]:
        return frozenset(own["checksum"] for own in self.details)

    @property
    def cut(self) -> int:
        """How many clips were cut from takes."""
        return sum(span is not None for span in self.spans)

    @property
    def from_takes(self) -> bool:
        """Whether most were."""
        return 2 * self.cut > len(self.rows)

    def clip(self, index: int) -> Clip:
        points, own = self.frames[slice(*self.bounds[index])], self.details[index]
        fields = {name: value for name, value in own.items() if name != "checksum"}
        fields["absent"] = np.array(own["absent"])
        return Clip(points.astype(float), **fields)


def evenly(count: int, most: int) -> Array:
    """At most `most` of the indices below `count`, the same each time, and in no rhythm."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def survey(rows: Sequence[Row], rate: float | None) -> list[tuple[Row, Motion]]:
    """A sample of the readable clips, small enough to hold in memory."""
    sample, frames, problem = [], 0, ModiffaeError("there are no clips to train on")
    for index in np.random.default_rng(0).permutation(len(rows)):
        try:
            motion = _read_clip(rows[index].path, rate)
        except ModiffaeError as error:
            problem = error
            continue
        sample.append((rows[index], motion))
        frames += motion.frames
        if len(sample) == _SURVEYED or frames > _SURVEYED_FRAMES:
            break
    if not sample:
        raise problem
    return sample


def find_human(sample: Sequence[tuple[Row, Motion]]) -> Body:
    """Raises, with one clip's reason, unless most of the clips show a human."""
    bindings, problem = [], ModiffaeError("there are no clips to train on")
    for _, motion in sample:
        try:
            bindings.append(bind_human(motion))
        except ModiffaeError as error:
            problem = error
    if 2 * len(bindings) <= len(sample):
        raise problem
    return discover_human(bindings)


def find_own_body(sample: Sequence[tuple[Row, Motion]]) -> Body:
    motions = [motion for _, motion in sample]
    layout = discover_layout([without_prefix(motion) for motion in motions])
    poses, performers, gaps, marks = [], [], [], None
    problem = ModiffaeError(
        f"{motions[0].source}: neither it nor any other clip shows every marker"
    )
    for row, motion in sample:
        try:
            points = layout.find(motion).points
        except ModiffaeError as error:
            problem = error
            continue
        moments = np.linspace(0, motion.frames - 1, POSES_PER_CLIP).astype(int)
        poses.append(bridge_gaps(points)[moments] * guess_scale(motion))
        performers.append(row.performer)
        gaps.append(np.isnan(points[..., 0]).mean(0).max())
        marks = marks or (layout.skeleton.landmarks(motion) if layout.skeleton else None)
    if min(gaps, default=1) == 1:
        raise problem
    whole = np.array(gaps) <= min(0.99, max(0.2, np.median(gaps)))
    return discover_body(
        layout, np.array(poses)[whole], np.array(performers)[whole], usual_up(motions), marks
    )


def shows_walks(body: Body, sample: Sequence[tuple[Row, Motion]]) -> bool:
    """Whether most of the clips are locomotion."""
    votes = []
    for _, motion in sample[:_VOTING]:
        with suppress(ModiffaeError):
            votes.append(is_locomotion(body, bind(body, motion)))
    return 2 * sum(votes) > len(votes)


def strides_in(body: Body, motion: Motion, whole: bool = False) -> list[Clip]:
    """The mean strides of a walk: if `whole`, only one, of all its bouts."""
    binding = bind(body, motion)
    walks = find_walks(body, binding, binding.in_view)
    if not walks:
        raise ModiffaeError(f"{motion.source}: {NO_STRIDES}")
    if whole:
        return [mean_stride(walks)]
    return [clip for walk in walks for clip in walk.clips(even_cuts(0, walk.count, _AVERAGED))]


def load_corpus(
    rows: Sequence[Row],
    body: Body,
    rate: float | None = None,
    strides: bool = False,
    whole: bool = False,
    *,
    attributes: Sequence[Attribute] = (),
    known: Templates | None = None,
) -> Corpus:
    """For `strides` and `whole`, see `strides_in`. Takes are cut by a model's `known` templates,
    or else by those that they teach, one for each combination of the `attributes`' categories."""
    named = [one for one in attributes if one.kind == "categorical" and not strides]
    kinds = [str([one.code(row.labels.get(one.name)) for one in named]) for row in rows]
    arrays: dict[str, Array] = {}
    shapes = pack((body, None if strides else known), "shapes", arrays), arrays
    settings = _CACHE_LAYOUT, rate, strides, whole and strides, kinds, *shapes
    cache = Cache([row.path for row in rows], *settings)
    index_file = cache.folder / "clips.json"

    def place_all() -> Iterator[Array]:
        outcomes: dict[int, str | list[tuple[Span, Span | None, dict[str, Any]]]] = {}
        stored = 0
        found = (
            _strides(rows, body, rate, whole)
            if strides
            else _repetitions(rows, body, rate, kinds, known)
        )
        for number, checksum, clips in found:
            if isinstance(clips, ModiffaeError):
                outcomes[number] = str(clips)
                continue
            own = outcomes[number] = []
            for span, clip in clips:
                details = vars(clip) | {"absent": (~clip.seen).tolist(), "checksum": checksum}
                own.append(((stored, stored := stored + len(details.pop("points"))), span, details))
                yield clip.points
        write_atomically(index_file, json.dumps(list(outcomes.values())))

    frames = cache.rows("clips", (body.size, 3), place_all)
    outcomes = json.loads(index_file.read_text())
    usable = [
        (row, bounds, span, details)
        for row, outcome in zip(rows, outcomes, strict=True)
        if not isinstance(outcome, str)
        for bounds, span, details in outcome
    ]
    return Corpus(
        body=body,
        rows=tuple(row for row, _, _, _ in usable),
        skipped=tuple(outcome for outcome in outcomes if isinstance(outcome, str)),
        frames=frames,
        bounds=np.array([bounds for _, bounds, _, _ in usable]),
        spans=tuple(span and tuple(span) for _, _, span, _ in usable),
        details=tuple(details for _, _, _, details in usable),
        cache=cache,
        strides=strides,
    )


def _strides(rows: Sequence[Row], body: Body, rate: float | None, whole: bool) -> Iterator[_Found]:
    for number, row in enumerate(rows):
        try:
            motion = _read_clip(row.path, rate)
            clips = strides_in(body, motion, whole)
            yield number, clip_checksum(motion), [(None, clip) for clip in clips]
        except ModiffaeError as error:
            yield number, "", error


def _repetitions(
    rows: Sequence[Row], body: Body, rate: float | None, kinds: list[str], known: Templates | None
) -> Iterator[_Found]:
    """Each file as one repetition. Those that prove to be takes then come again, cut."""

    def bound(number: int) -> Binding:
        return bind(body, _read_clip(rows[number].path, rate))

    glances, checksums = {}, {}
    for number, row in enumerate(rows):
        try:
            motion = _read_clip(row.path, rate)
            binding, checksums[number] = bind(body, motion), clip_checksum(motion)
            own_set = Take.of(body, binding).own_set()
            glances[number] = Glance(kinds[number], motion.seconds, own_set)
            check_one_repetition(motion)
            yield number, checksums[number], [(None, clip_of(body, binding))]
        except ModiffaeError as error:
            yield number, "", error
    takes, known = find_takes(body, glances, lambda at: Take.of(body, bound(at)), known)
    for number in takes:
        assert known
        binding = bound(number)
        take, first, clips = Take.of(body, binding), binding.in_view[0], []
        for start, end in take.cut(known.showing(binding.seen)):
            clip, _ = split_route(body, take.repetition((start, end)), take.rate, binding)
            clips.append(((first + start, first + end), clip))
        none = ModiffaeError(f"{binding.motion.source}: {_NO_REPETITIONS}")
        yield number, checksums[number], clips or none


def _read_clip(path: Path, rate: float | None) -> Motion:
    motion = read(path, rate=rate)
    check_recording(motion)
    return motion


def check_one_repetition(motion: Motion) -> None:
    if motion.seconds > LONGEST_SECONDS:
        raise ModiffaeError(
            f"{motion.source}: lasts {motion.seconds:.0f} s, over the {LONGEST_SECONDS:.0f} s of a "
            "repetition, and repeats no movement; cut it with `modiffae prepare`"
        )
