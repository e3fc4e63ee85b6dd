"""A foot from print to print: it lands on the heel, lies flat, rolls over the toe, and swings."""

import numpy as np
from scipy.interpolate import CubicSpline

from generated.anatomy import SIDES
from generated.space import AHEAD, LEFT, UP, about

_KNOTS = np.linspace(0, 1, 6)
# A swing is a weighted sum of its values at the knots and of its slopes at both ends.
_WEIGHTS = CubicSpline(_KNOTS, np.eye(6, 8), bc_type=((1, np.eye(8)[6]), (1, np.eye(8)[7])))
_SETTLING, _RISING = 0.18, 0.55  # the shares of a stance spent on the heel and on the toe
_PUSH = 2.5  # the heel rises as time to this power
_TIPPING = 0.45  # the last share of that rise, in which the toes roll onto their tip
_TIPPED = 0.65  # how far they get, as a share of the foot's pitch
_INSTANT = 1e-5  # seconds


class Foot:
    """Its arrays are (prints, ...), in seconds, metres and degrees. Pitch is toes down."""

    def __init__(self, person, gait, steps, stance, side):
        sign = SIDES[side]
        own = np.flatnonzero(steps.sign == sign)
        after = np.minimum(own + 2, len(steps.sign) - 1)
        self.steps = own
        self.heel, self.toe = person.site(f"{side} sole_heel")[1], person.bone(f"{side} toe")
        self.tip = person.site(f"{side} toe_tip")[1]

        duration = steps.duration
        self.strike = steps.time[own]
        self.off = steps.time[after] - 2 * (1 - stance) * duration[after]
        self.off[-1] = steps.time[-1] + 1
        self._down = stance * (duration[after - 1] + duration[after])  # were there no pause
        self.flat, self.rise = self.strike + _SETTLING * self._down, self.off - _RISING * self._down

        self.heading = steps.heading[own]
        self._yaw = self.heading + sign * gait.toe_out
        aside = about(UP, self.heading)[..., LEFT] * sign * steps.width[own, None] / 2
        self._ankle = aside + np.insert(steps.place[own], UP, person.ankle_height, axis=1)

        # Short steps roll the foot less, and so does a lame leg, which keeps its knee stiff.
        vigour = steps.length / (gait.step * person.size)
        lame = np.maximum(sign * steps.limp, 0)
        push = 0.2 + 0.8 * (0.7 * vigour[after - 1] + 0.3 * vigour[after]) ** 0.7
        push *= 1 - 0.2 * lame[after]
        self._toes_up = gait.toes_up * vigour[own] * (1 - 0.4 * lame[own])
        self._heel_up = gait.heel_up * push
        self._give = gait.give * vigour[own] ** 1.5 * (1 - lame[own])
        self._swings = self._plan_swings(gait, person.size, push[:-1], sign * lame[after[:-1]])

    def pose(self, times):
        """The ankle (times, 3), the foot's yaw and pitch, and the pitch of the toes."""
        at, swung = self._progress(times)
        pose = self._standing(at, np.minimum(times, self.off[at]))
        air = swung > 0
        pose[air, :5] = np.einsum("fk,fkc->fc", _WEIGHTS(swung[air]), self._swings[at[air]])
        ankle, yaw, pitch = pose[:, :3], pose[:, 3], pose[:, 4]
        toes = np.where(air, _trailing(pitch, self._heel_up[at], swung), pose[:, 5])
        return ankle, yaw, pitch, toes

    def lifted(self, times):
        return (self._progress(times)[1] > 0).astype(float)

    def give(self, times):
        """Degrees by which the knee yields as it takes the weight."""
        at, _ = self._progress(times)
        gone = np.clip((times - self.strike[at]) / (0.65 * self._down[at]), 0, 1)
        return self._give[at] * np.sin(np.pi * gone**0.7) ** 2

    def on_floor(self, point):
        """(prints, 3): where a point of the flat foot rests."""
        return self._ankle + about(UP, self._yaw) @ point

    def _progress(self, times):
        """The latest print, and the share of the swing from it that is done."""
        at = np.clip(np.searchsorted(self.strike, times, "right") - 1, 0, None)
        landing = np.append(self.strike[1:], np.inf)
        return at, np.maximum(times - self.off[at], 0) / (landing - self.off)[at]

    def _standing(self, at, times):
        """(times, 6): the ankle, yaw, pitch and toes' pitch on the prints `at`."""
        settled = np.clip((times - self.strike[at]) / (self.flat - self.strike)[at], 0, 1)
        risen = np.maximum((times - self.rise[at]) / (self.off - self.rise)[at], 0)
        pitch = self._heel_up[at] * risen**_PUSH
        pitch -= self._toes_up[at] * (1 - settled) ** 2 * (1 + settled)
        pivot = np.where(pitch[:, None] < 0, self.heel, self.toe)[..., None]
        toes = _TIPPED * self._heel_up[at] * np.maximum(1 - (1 - risen) / _TIPPING, 0) ** 2
        moved = pivot - about(LEFT, pitch) @ pivot
        moved[..., 0] += self.tip - about(LEFT, toes) @ self.tip
        moved = about(UP, self._yaw[at]) @ moved
        toes += np.minimum(pitch, 0)
        return np.column_stack([self._ankle[at] + moved[..., 0], self._yaw[at], pitch, toes])

    def _plan_swings(self, gait, size, push, lame):
        """(swings, 8, 5): poses at the knots, then the slopes that join them to both stances."""
        at = np.arange(len(self.strike) - 1)
        off, strike = self.off[:-1], self.strike[1:]
        first, before = (self._standing(at, off - by)[:, :5] for by in (0, _INSTANT))
        last, after = (self._standing(at + 1, strike + by)[:, :5] for by in (0, _INSTANT))
        scale = (strike - off)[:, None] / _INSTANT
        leaving, landing = (first - before) * scale, (after - last) * scale

        gone = np.array(gait.progress)
        knots = first[:, None] + gone[:, None] * (last - first)[:, None]
        # Round a bend the foot follows the arc, or it would cut through the other leg.
        way = np.linalg.norm((last - first)[:, :2], axis=1)
        bow = 0.025 * lame * way - way * np.radians(np.diff(self.heading)) / 8
        left = about(UP, (self.heading[1:] + self.heading[:-1]) / 2)[..., LEFT]
        knots[..., :3] += (4 * gone * (1 - gone))[:, None] * (bow[:, None] * left)[:, None]

        push = push * (1 - 0.2 * np.abs(lame))
        pitch = np.array(gait.pitch, float)
        pitch = pitch * np.where(pitch > 0, push[:, None], self._toes_up[1:, None] / gait.toes_up)
        clearance = np.maximum(np.outer(push, gait.clearance), 0.008) * size
        knots[..., UP] = self._ankle[0, UP] + self._depth(pitch) + clearance
        knots[..., 4] = pitch
        ends = np.stack([last, leaving, landing], 1)
        return np.concatenate([first[:, None], knots, ends], 1)

    def _depth(self, pitch):
        """How much further below the ankle the sole reaches at the knots than when it is flat."""

        def sunk(point, degrees):
            angle = np.radians(degrees)
            return point[AHEAD] * np.sin(angle) + point[UP] * (1 - np.cos(angle))

        toes = _trailing(pitch, self._heel_up[:-1, None], _KNOTS[1:-1])
        tip = np.maximum(sunk(self.tip, toes), 0)
        return np.maximum(sunk(self.heel, pitch), sunk(self.toe, pitch) + tip)


def _trailing(pitch, heel_up, swung):
    """The pitch of the toes, which straighten in the first half of a swing."""
    return pitch - (1 - _TIPPED) * heel_up * np.cos(np.pi * np.minimum(swung, 0.5)) ** 2
