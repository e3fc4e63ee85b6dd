"""Each movement as a stance, the poses that it passes through, and its usual faults."""

from dataclasses import dataclass, field, replace
from functools import partial


@dataclass(frozen=True)
class Movement:
    seconds: float
    stance: dict  # changes to standing; a repetition starts and ends in it
    peak: dict  # changes to the stance
    faults: dict = field(default_factory=dict)  # changes to the peak, in incorrect form
    on_the_way: dict | None = None  # changes to the stance, passed before and after the peak
    leeway: float = 0.1  # the share by which people go further or less far


def _pose(text):
    return {name: float(value) for name, value in (word.split("=") for word in text.split())}


def _movement(seconds, *poses, **more):
    return Movement(seconds, *map(_pose, poses), **more)


_HANDS_UP = "arm_ahead=25 arm_out=45 arm_twist=45 elbow_bend=115"
_SQUAT = "drop=47 ahead=-20 tilt=24 bend=6 nod=-15 knee_out=10"
_SQUAT_FAULTS = "drop=31 tilt=34 bend=18 knee_out=-10 ahead=-22"
_squat = partial(_movement, 2.5, leeway=0.22)
SQUAT_ARMS = {
    "overhead": _squat(
        "width=19 toe_out=12 arm_ahead=65 arm_out=105 arm_twist=55 elbow_bend=45",
        _SQUAT,
        f"{_SQUAT_FAULTS} arm_ahead=85 arm_out=85 elbow_bend=55",
    ),
    "hips": _squat(
        "width=19 toe_out=12 arm_ahead=-24 arm_out=38 arm_twist=-55 elbow_bend=92",
        _SQUAT,
        _SQUAT_FAULTS,
    ),
    "forward": _squat(
        "width=19 toe_out=12", f"{_SQUAT} arm_ahead=115 elbow_bend=12", _SQUAT_FAULTS
    ),
}
EXERCISES = {
    "deep_squat": SQUAT_ARMS["overhead"],
    "hurdle_step": _movement(
        2.0,
        f"{_HANDS_UP} width=10",
        "aside=7 tilt=-7 bend=6 right_leg_ahead=88 right_knee_bend=85 right_toes_up=5",
        "right_leg_ahead=62 right_knee_bend=62 right_leg_out=-12 lean=14 bend=20 twist=10 roll=4",
    ),
    "inline_lunge": _movement(
        2.2,
        f"{_HANDS_UP} width=6 toe_out=3 right_step=36 left_step=-42 left_heel_up=22 drop=1",
        "drop=31 ahead=0 left_heel_up=58 tilt=3",
        "drop=24 ahead=10 tilt=10 bend=14 lean=-10 right_knee_out=-14",
    ),
    "side_lunge": _movement(
        2.4,
        f"{_HANDS_UP} width=42 toe_out=14",
        "drop=17 aside=-25 ahead=-13 tilt=24 bend=6 nod=-12",
        "drop=12 aside=-20 tilt=32 bend=18 twist=-14 lean=-8 right_knee_out=-24",
    ),
    "sit_to_stand": _movement(
        3.2,
        f"{_HANDS_UP} width=15",
        "drop=38 ahead=-35 tilt=-4 bend=14",
        "aside=5 tilt=10 bend=26 lean=12 twist=12 knee_out=-12",
        "drop=24 ahead=-22 tilt=26 bend=12 nod=-12",
    ),
    "leg_raise": _movement(
        1.9,
        f"{_HANDS_UP} width=10",
        "aside=7 tilt=-12 bend=8 right_leg_ahead=86 right_knee_bend=-14 right_toes_up=80",
        "right_leg_ahead=58 right_knee_bend=20 right_toes_up=36 right_leg_out=10 bend=22 lean=8",
    ),
    "shoulder_abduction": _movement(
        2.6,
        "",
        "right_arm_out=160 right_arm_ahead=15 right_arm_twist=55 right_elbow_bend=12",
        "right_arm_out=118 right_arm_ahead=38 right_elbow_bend=32 lean=14",
    ),
    "shoulder_extension": _movement(
        2.0,
        "",
        "right_arm_ahead=-58 right_elbow_bend=3",
        "right_arm_ahead=-40 right_arm_out=30 right_elbow_bend=28 bend=17 twist=-10",
    ),
    "shoulder_rotation": _movement(
        2.8,
        "right_arm_out=82 right_arm_twist=-5 right_elbow_bend=90",
        "right_arm_twist=88",
        "right_arm_twist=58 right_arm_out=58 right_arm_ahead=18 right_elbow_bend=72 lean=9",
    ),
    "shoulder_scaption": _movement(
        2.0,
        "",
        "right_arm_ahead=68 right_arm_out=62 right_arm_twist=15 right_elbow_bend=4",
        "right_arm_ahead=92 right_arm_out=58 right_elbow_bend=34 lean=12 bend=-7",
    ),
}
_SITTING = EXERCISES["sit_to_stand"]
FROM_A_SEAT = replace(
    _SITTING,
    stance=_SITTING.stance | _SITTING.peak,
    peak=_pose("drop=0 ahead=3 tilt=0 bend=0"),
    faults=_pose("drop=4 aside=5 tilt=12 bend=16 lean=10 knee_out=-12"),
)

_GUARD = "width=16 drop=4 arm_ahead=15 arm_out=14 arm_twist=-20 elbow_bend=85"
_PULLED_BACK = "left_arm_ahead=-40 left_elbow_bend=105"
_KNEE_UP = "aside=11 tilt=-10 bend=10 right_leg_ahead=85 right_knee_bend=95"
TECHNIQUES = {
    "age_uke": _movement(
        1.0,
        _GUARD,
        f"{_PULLED_BACK} twist=18 right_arm_ahead=125 right_arm_out=45 right_arm_twist=-50",
    ),
    "empi": _movement(
        1.0,
        _GUARD,
        f"{_PULLED_BACK} turn=15 twist=28 right_arm_ahead=88 right_arm_twist=-80 "
        "right_elbow_bend=135",
    ),
    "gedan_barai": _movement(
        1.3,
        _GUARD,
        f"{_PULLED_BACK} drop=9 twist=15 right_arm_ahead=32 right_arm_out=20 right_elbow_bend=10",
        "",
        "right_arm_ahead=60 right_arm_out=-12 right_arm_twist=-50 right_elbow_bend=120",
    ),
    "hiza_geri": _movement(1.1, _GUARD, f"{_KNEE_UP} right_leg_ahead=100 right_knee_bend=110"),
    "mae_geri": _movement(
        1.4,
        _GUARD,
        f"{_KNEE_UP} tilt=-20 right_leg_ahead=76 right_knee_bend=-18 right_toes_up=55",
        "",
        _KNEE_UP,
    ),
    "yoko_geri": _movement(
        1.6,
        _GUARD,
        "aside=14 roll=26 lean=8 right_leg_out=76 right_knee_bend=-18",
        "",
        "aside=12 roll=9 right_leg_ahead=62 right_leg_out=32 right_knee_bend=85",
    ),
}
