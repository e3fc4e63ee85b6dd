"""What is known of a walk from its plan, in seconds from the first frame and metres with Z up."""

from dataclasses import dataclass, replace

import numpy as np

from generated.product import Event
from generated.space import LEFT, UP, about

_EARLY = 1e-9  # seconds, so that rounding keeps a strike on the first frame and none on the end


@dataclass(frozen=True, eq=False)
class Contact:
    side: str
    time: float
    place: np.ndarray  # (3,) in the room: the "sole_heel" at a strike, the "toe_tip" at an off


@dataclass(frozen=True)
class Stride:
    """From a foot's strike to its next. On a treadmill, lengths are over the belt."""

    start: float
    seconds: float
    speed: float  # along the route's centre line
    stride_length: float  # straight from heel to heel, so longer on the outside of a bend
    step_length: float  # along the route, from the other foot's print to this stride's last
    step_width: float  # between the same two heels, across the route
    stance_share: float

    @property
    def cadence(self):
        """Steps a minute."""
        return 120 / self.seconds


@dataclass(frozen=True, eq=False)
class Truth:
    strikes: tuple  # of Contact, in order of time
    offs: tuple
    flat: dict  # by side, (frames,): True where the whole foot lies still on the floor or belt
    down: dict  # by side, (frames,): True from a strike to the foot's leaving
    strides: dict  # by side, the whole Strides of steady walking in the take
    left: Stride  # their mean; or that of the strides that the take cuts, if it has no whole one
    right: Stride

    @property
    def speed(self):
        return (self.left.speed + self.right.speed) / 2

    @property
    def cadence(self):
        return (self.left.cadence + self.right.cadence) / 2

    @property
    def events(self):
        labelled = {"Foot Strike": self.strikes, "Foot Off": self.offs}
        events = [
            Event(label, contact.time, contact.side.title())
            for label, contacts in labelled.items()
            for contact in contacts
        ]
        return tuple(sorted(events, key=lambda event: event.time))

    def marked(self, motion):
        """The motion with the events, as a gait lab would save it."""
        return replace(motion, events=self.events)


def truth_of(steps, feet, times, end, in_room):
    """`in_room` takes places (n, 3) and their times (n,) from the route into the room."""

    def contacts(side, moments, places):
        inside = (moments >= -_EARLY) & (moments < end - _EARLY)
        moments = np.maximum(moments[inside], 0)
        pairs = zip(moments.tolist(), in_room(places[inside], moments), strict=True)
        return [Contact(side, *pair) for pair in pairs]

    heels = np.zeros((len(steps.time), 3))
    for foot in feet.values():
        heels[foot.steps] = foot.on_floor(foot.heel)
    strikes, offs, flat, down, strides, means = [], [], {}, {}, {}, {}
    for side, foot in feet.items():
        strikes += contacts(side, foot.strike, heels[foot.steps])
        offs += contacts(side, foot.off, foot.on_floor(foot.toe + foot.tip))
        at = np.searchsorted(foot.strike, times + _EARLY) - 1
        flat[side] = (times >= foot.flat[at]) & (times <= foot.rise[at])
        down[side] = times <= foot.off[at]
        rows = _strides(steps, foot, heels)
        start, stop = rows[:, 0], rows[:, 0] + rows[:, 1]
        whole = rows[(start >= -_EARLY) & (stop <= end + _EARLY)]
        strides[side] = tuple(Stride(*row) for row in whole.tolist())
        counted = whole if len(whole) else rows[(stop > 0) & (start < end)]
        means[side] = Stride(*counted.mean(0).tolist())
    strikes, offs = (tuple(sorted(each, key=lambda one: one.time)) for each in (strikes, offs))
    return Truth(strikes, offs, flat, down, strides, **means)


def _strides(steps, foot, heels):
    """(steady strides, fields of a Stride)."""
    first, last = foot.steps[:-1], foot.steps[1:]
    seconds = np.diff(foot.strike)
    across = about(UP, (steps.heading[last] + steps.heading[last - 1]) / 2)[..., LEFT]
    columns = [
        foot.strike[:-1],
        seconds,
        (steps.along[last] - steps.along[first]) / seconds,
        np.linalg.norm(heels[last] - heels[first], axis=1),
        steps.length[last],
        steps.sign[last] * np.einsum("si,si->s", heels[last] - heels[last - 1], across),
        (foot.off - foot.strike)[:-1] / seconds,
    ]
    return np.column_stack(columns)[steps.steady[first] & steps.steady[last]]
