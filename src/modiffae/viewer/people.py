"""Who is who in a recording, for a picture that is about one of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from modiffae.body.binding import choose_subject
from modiffae.body.human.binding import bind_human
from modiffae.body.human.people import people_in
from modiffae.body.landmarks import Landmarks, landmarks_of
from modiffae.body.names import key_of, subject_of, subjects_of, without_subject
from modiffae.body.sites import site_of, sites_of, split_prefixes
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion

_FEWEST_POINTS = 8  # of a person, and not of a prop
_NAMELESS = "*"


@dataclass(frozen=True, eq=False)
class People:
    motion: Motion  # under names by which a figure finds each person's landmarks
    landmarks: Landmarks  # of the subject
    sites: dict[int, str]  # of the subject's points, be they seen or not
    others: frozenset[int]  # the points on anyone else; none unless a subject was chosen
    in_company: bool


def people_of(motion: Motion, subject: str | None, mapping: Mapping[str, str] | None) -> People:
    """Without a `subject`, it is the one who shows most."""
    mapping = mapping or _by_hierarchy(motion, subject)
    names, meant = list(motion.names), {key_of(own): to for own, to in mapping.items()}
    for at, name in enumerate(names):
        if key_of(name) in meant:
            names[at] = f"{subject_of(name)}:{meant[key_of(name)]}"
    bodies, chosen, others = _bodies(motion, subject, mapping), "", frozenset[int]()
    if in_company := len(bodies) > 1:
        counts = {person: len(own) for person, own in bodies.items()}
        chosen = choose_subject(motion, subject, [], counts)
        others = others if subject is None else _beside(motion, bodies, chosen)
        # A skeleton's figure knows one set of landmarks, so the others are only bones.
        names = _by_person(names, {chosen: bodies[chosen]} if motion.rig else bodies)
    named = _renamed(motion, names)
    everyone = landmarks_of(named)
    if motion.rig or not in_company:
        chosen = max(everyone, key=lambda person: len(everyone[person]), default="")
    own = subjects_of(named).get(chosen, [])
    found = zip(own, sites_of([names[at] for at in own]), strict=True)
    sites = {at: site.name for at, site in found if site}
    return People(named, everyone.get(chosen, {}), sites, others, in_company)


def without_others(motion: Motion, subject: str, mapping: Mapping[str, str]) -> Motion:
    """`motion` with gaps for everyone but `subject`."""
    positions = motion.positions.copy()
    positions[:, list(people_of(motion, subject, mapping).others)] = float("nan")
    return replace(motion, positions=positions)


def _by_hierarchy(motion: Motion, subject: str | None) -> dict[str, str]:
    """A mapping for a rig whose names say little, from the joints that an edit would take."""
    if not motion.rig or "left knee" in landmarks_of(motion)[""]:
        return {}
    try:
        sources = bind_human(motion, subject).sources
    except ModiffaeError:
        return {}
    return {own[0]: joint for joint, own in sources.items() if own and site_of(joint)}


def _bodies(
    motion: Motion, subject: str | None, mapping: Mapping[str, str] | None
) -> dict[str, Collection[int]]:
    """A data set's own markers have no known sites, so only a chosen subject tells of company."""
    options: list[Mapping[str, Collection[int]]] = [people_in(motion, mapping)]
    for people in options + [subjects_of(motion)] * (subject is not None):
        if bodies := {name: own for name, own in people.items() if len(own) >= _FEWEST_POINTS}:
            return bodies
    return {}


def _by_person(names: list[str], bodies: Mapping[str, Collection[int]]) -> list[str]:
    """Each as "person:point", however the file says whose it is."""
    renamed = [name if subject_of(name) in bodies else _NAMELESS for name in names]
    for person, own in bodies.items():
        split = split_prefixes(tuple(without_subject(names[at]) for at in own))
        for at, (_, rest) in zip(own, split, strict=True):
            renamed[at] = f"{person}:{rest}"
    return renamed


def _renamed(motion: Motion, names: list[str]) -> Motion:
    outputs = (new for old, new in zip(motion.names, names, strict=True) if old in motion.outputs)
    if rig := motion.rig:
        joints = (replace(joint, name=name) for joint, name in zip(rig.joints, names, strict=True))
        rig = replace(rig, joints=tuple(joints))
    return replace(motion, names=names, rig=rig, outputs=frozenset(outputs))


def _beside(motion: Motion, bodies: Mapping[str, Collection[int]], chosen: str) -> frozenset[int]:
    """The points of all `bodies` but the `chosen` one, with whatever hangs from them."""
    people = bodies.keys() - {chosen}
    others = {at for person in people for at in bodies[person]}
    others |= {at for at, name in enumerate(motion.names) if subject_of(name) in people - {""}}
    for at, joint in enumerate(motion.rig.joints if motion.rig else ()):
        if joint.parent in others:
            others.add(at)
    return frozenset(others)
