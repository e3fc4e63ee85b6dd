"""From controls to joints. The legs reach for planted feet; all the rest hangs on the pelvis."""

import numpy as np

from generated.anatomy import JOINTS, SIDES
from generated.space import AHEAD, LEFT, UP, about, swing, unit
from generated.take import Take

_STRAIGHT = 0.997  # of a leg's length: a standing knee is bent by about 9°
_BLADE_SHARE = 0.45  # of the arm's elevation
_HANDOVER = 0.002  # metres over which the leg that limits the pelvis's height gives way


def take_of(person, controls, rate, borders, label):
    turns = trunk_turns(controls)
    sided = {
        side: {name.removeprefix(f"{side}_"): values for name, values in controls.items()}
        for side in SIDES
    }
    feet = {side: _planted_foot(person, side, sided[side]) for side in SIDES}
    pelvis = _pelvis(person, controls, turns["pelvis"], feet)
    for side in SIDES:
        hip = pelvis + turns["pelvis"] @ person.bone(f"{side} hip")
        limbs = arm_turns(side, sided[side], turns["chest"])
        limbs |= leg_turns(person, side, sided[side], hip, *feet[side])
        turns |= {f"{side} {joint}": turn for joint, turn in limbs.items()}

    heading = about(UP, person.heading)
    turns = {joint: heading @ turn for joint, turn in turns.items()}
    joints = joints_of(person, pelvis @ heading.T + [*person.place, 0], turns)
    return Take(person, joints, turns, rate, borders, label)


def joints_of(person, pelvis, turns):
    joints = {"pelvis": pelvis}
    for joint, (parent, _) in JOINTS.items():
        joints[joint] = joints[parent] + turns[parent] @ person.bone(joint)
    return joints


def trunk_turns(controls):
    def turned(*names, share=1.0):
        forwards, sideways, around = (share * controls[name] for name in names)
        return about(UP, around) @ about(AHEAD, -sideways) @ about(LEFT, forwards)

    pelvis, half = turned("tilt", "roll", "turn"), turned("bend", "lean", "twist", share=0.5)
    chest = pelvis @ half @ half
    # The head stays more level than the chest.
    nod = about(LEFT, controls["nod"] / 2) @ turned("bend", "lean", "twist", share=-0.2)
    turns = {"pelvis": pelvis, "waist": pelvis @ half, "chest": chest}
    return turns | {"neck": chest @ nod, "head": chest @ nod @ nod}


def arm_turns(side, controls, chest):
    sign, ahead, out = SIDES[side], controls["arm_ahead"], controls["arm_out"]
    shrug = 22 * (np.hypot(ahead, out) / 160) ** 2
    upper = chest @ swing(ahead, sign * out) @ about(UP, sign * controls["arm_twist"])
    forearm = upper @ about(LEFT, -np.clip(controls["elbow_bend"], 0, 150))
    return {
        "collar": chest @ about(AHEAD, sign * shrug),
        "blade": chest @ swing(_BLADE_SHARE * ahead, _BLADE_SHARE * sign * out),
        "shoulder": upper,
        "elbow": forearm,
        "wrist": forearm @ about(AHEAD, -sign * controls["wrist_bend"]),
    }


def _planted_foot(person, side, controls):
    """The ankle's place, and the turns of the foot and of the toes."""
    sign, toe = SIDES[side], person.bone(f"{side} toe")
    flat = about(UP, sign * controls["toe_out"])
    foot = flat @ about(LEFT, np.maximum(controls["heel_up"], 0))
    place = np.stack([controls["step"], sign * controls["width"], 0 * controls["step"]], 1)
    ankle = place * person.size / 100 + [0, 0, person.ankle_height] + (flat - foot) @ toe
    return ankle, foot, flat


def leg_lengths(person, side):
    return [-person.bone(f"{side} {joint}")[2] for joint in ("knee", "ankle")]


def _pelvis(person, controls, turn, feet):
    """As high as both legs reach, less the drop."""
    level = np.stack([controls["ahead"], controls["aside"]], 1) * person.size / 100
    highest = []
    for side, (ankle, *_) in feet.items():
        below = ankle - turn @ person.bone(f"{side} hip")
        away = np.linalg.norm(level - below[:, :2], axis=1)
        leg = _STRAIGHT * sum(leg_lengths(person, side))
        highest.append(below[:, 2] + np.sqrt(leg**2 - away**2))
    first, second = highest
    lower = (first + second - np.hypot(first - second, _HANDOVER)) / 2
    drop = np.maximum(controls["drop"], 0) * person.size / 100
    return np.column_stack([level, lower - drop])


def leg_turns(person, side, controls, hip, ankle, foot, toes):
    sign, (thigh, shank) = SIDES[side], leg_lengths(person, side)
    span = np.linalg.norm(hip - ankle, axis=1)
    up = unit(hip - ankle)
    facing = about(UP, sign * (controls["toe_out"] + controls["knee_out"]))
    hinge = unit(np.cross(up, facing[..., AHEAD]))
    straight = np.stack([np.cross(hinge, up), hinge, up], -1)
    at_hip = np.degrees(np.arccos((thigh**2 + span**2 - shank**2) / (2 * thigh * span)))
    at_ankle = np.degrees(np.arccos((shank**2 + span**2 - thigh**2) / (2 * shank * span)))

    lift = swing(controls["leg_ahead"], sign * controls["leg_out"])
    upper = lift @ straight @ about(LEFT, -at_hip)
    bend = np.clip(at_hip + at_ankle + controls["knee_bend"], -4, 155)  # real knees lock so
    sole = about(AHEAD, sign * controls["leg_out"]) @ about(LEFT, -controls["toes_up"])
    return {
        "hip": upper,
        "knee": upper @ about(LEFT, bend),
        "ankle": sole @ foot,
        "toe": sole @ toes,
    }
