"""Which place on a human body a point's name stands for, by the table `sites.tsv`.

A row gives a site, whether it comes as a left and right pair, the segments that it may lie on, and
its names without side, case or punctuation. In a name, # is any number or none, * any letters and
[...] one of these. The first row that fits wins.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from modiffae.body.names import key_of, without_subject

SIDES = ("left", "right")
Sites = Mapping[str, tuple[int, ...]]  # such as "left knee": the places of the points on it
_SIDE_WORDS = {
    "left": "left",
    "right": "right",
    "lft": "left",
    "rgt": "right",
    "lt": "left",
    "rt": "right",
    "l": "left",
    "r": "right",
}
_FILLERS = {"study", "marker", "jnt", "v"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_PREFIX = re.compile(r"\s*([A-Za-z0-9]+)[_ .-]+(?=\w)")
_POSE_SUFFIX = re.compile(r"[_ ]4x4$", re.IGNORECASE)  # as in Theia's l_thigh_4X4
_FEWEST_SHARING = 8  # names that begin with one word, for it to be a prefix


class Site(NamedTuple):
    name: str  # with its side, if it is one of a pair
    segments: tuple[str, ...]


@cache
def _table() -> list[tuple[dict[str, str], re.Pattern[str]]]:
    with Path(__file__).with_suffix(".tsv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    wildcards = str.maketrans({" ": "|", "#": r"\d*", "*": r"\w*"})
    return [(row, re.compile(row["names"].translate(wildcards))) for row in rows]


@lru_cache(maxsize=4096)
def site_of(name: str) -> Site | None:
    """For a name without a prefix. Twist bones lie along a limb, and mark none of its joints."""
    if re.search("twist|roll", key_of(name)):
        return None
    for side, rest in _readings(_POSE_SUFFIX.sub("", name)):
        for row, names in _table():
            if row["paired"] != ("no" if side else "yes") and names.fullmatch(rest):
                segments = tuple(each.replace("_", " ") for each in row["segments"].split())
                return Site(
                    f"{side} {row['site']}" if row["paired"] == "yes" else row["site"], segments
                )
    return None


def _readings(name: str) -> Iterator[tuple[str, str]]:
    """The ways to split `name` into a side ("" for none) and the rest, the likeliest first."""
    words = [word.lower() for word in _WORD.findall(name) if word.lower() not in _FILLERS]
    for at, word in enumerate(words):
        if word in _SIDE_WORDS:
            yield _SIDE_WORDS[word], "".join(words[:at] + words[at + 1 :])
    for key in dict.fromkeys([key_of(name), "".join(words)]):
        yield "", key
        yield from (
            (side, key.removeprefix(word))
            for word, side in _SIDE_WORDS.items()
            if key.startswith(word)
        )
        yield from (
            (side, key.removesuffix(word))
            for word, side in _SIDE_WORDS.items()
            if key.endswith(word)
        )


def is_side(word: str) -> bool:
    return word.lower() in _SIDE_WORDS


def is_anatomical(word: str) -> bool:
    """Whether a word at the start of a name says where the point is, and not whose."""
    known = is_side(word) or word.lower() in _FILLERS
    return bool(known or site_of(word) or site_of(f"left {word}"))


@lru_cache(maxsize=64)
def split_prefixes(names: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Each name as a prefix that many share, such as `Bip01` or `Ann`, and the rest."""
    rests, prefixes = [without_subject(name) for name in names], [""] * len(names)
    while True:
        starts = [_PREFIX.match(rest) for rest in rests]
        counts = Counter(start[1] for start in starts if start)
        shared = {
            word
            for word, count in counts.items()
            if count >= _FEWEST_SHARING and not is_anatomical(word)
        }
        if not shared:
            return tuple(zip(prefixes, rests, strict=True))
        for at, start in enumerate(starts):
            if start and start[1] in shared:
                prefixes[at], rests[at] = prefixes[at] or start[1], rests[at][start.end() :]


def sites_of(names: Sequence[str], mapping: Mapping[str, str] | None = None) -> list[Site | None]:
    """Each name's site. What a user's `mapping` renames takes its site from all other names."""
    plain = [site_of(rest) for _, rest in split_prefixes(tuple(names))]
    if not mapping:
        return plain
    renamed = {key_of(own): site_of(meant) for own, meant in mapping.items()}
    taken = {renamed[key] for key in map(key_of, names) if key in renamed}
    return [
        renamed.get(key_of(name), None if site in taken else site)
        for name, site in zip(names, plain, strict=True)
    ]


def group_sites(sites: Sequence[Site | None], places: Sequence[int]) -> Sites:
    """The `places` by the name of the site that each has in `sites`."""
    found = defaultdict(list)
    for site, place in zip(sites, places, strict=True):
        if site:
            found[site.name].append(place)
    return {name: tuple(own) for name, own in found.items()}


def is_on_skin(sites: Sites) -> bool:
    """Whether the points are markers, and not joints: only markers ring the pelvis or the chest."""
    bony = [f"{side} {site}" for side in SIDES for site in ("asis", "psis", "trochanter")]
    bony += ["sacrum", "c7", "t10", "sternum"]
    return len(sites.get("pelvis", ())) > 2 or any(map(sites.get, bony))


def as_joints(sites: Sites) -> Sites:
    """For joints, which are named either for themselves or for the segment that starts at them."""
    joints = dict(sites)
    for side in SIDES:
        for names, segments in (
            (("hip", "knee", "ankle"), ("thigh", "shank", "foot")),
            (("shoulder", "elbow", "wrist"), ("upper arm", "forearm", "hand")),
        ):
            by_segment = f"{side} {names[1]}" not in sites
            for name, segment in zip(names, segments, strict=True):
                joint, start = f"{side} {name}", f"{side} {segment}"
                # Beside `LeftArm` and `LeftForeArm`, `LeftShoulder` is the collar.
                if start in sites and (joint not in sites or (by_segment and name == names[0])):
                    joints[joint] = joints.pop(start)[:1]
        if f"{side} foot" in joints:
            joints.setdefault(f"{side} toe", joints.pop(f"{side} foot"))
    return joints
