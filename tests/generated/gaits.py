"""Ways of walking and running: degrees, seconds and metres, for 1.75 m at the gait's own speed."""

from dataclasses import dataclass, replace

from generated.chance import seeded


@dataclass(frozen=True)
class Gait:
    speed: float = 1.3
    stride_time: float = 1.04
    quickening: float = -0.53  # the stride's time goes as speed to this power
    stance: float = 0.61  # the share of a stride that a foot is down
    lightening: float = -0.09  # and that share goes as speed to this power
    width: float = 0.12  # between the ankles
    toe_out: float = 6.0
    lead: float = 0.49  # the share of a step by which a foot lands ahead of the pelvis
    toes_up: float = 24.0  # at the strike
    heel_up: float = 54.0  # as the foot leaves
    # At each fifth of a swing: the share of the way gone, the sole's height, the foot's pitch.
    progress: tuple = (0.139, 0.381, 0.66, 0.893)
    clearance: tuple = (0.024, 0.012, 0.012, 0.009)
    pitch: tuple = (58.0, 30.0, 4.0, -5.0)
    knee: float = 6.0  # the least bend
    give: float = 13.0  # the further bend as a leg takes the weight
    bounce: float = 0.0  # of a run; a walk bobs only because its legs reach no higher
    sway: float = 0.024
    roll: float = 4.0  # the pelvis, down on the side that swings
    turn: float = 5.0  # the pelvis, after the leg that leads
    tilt: float = 2.0
    bend: float = 1.0
    nod: float = 0.0
    arm_swing: float = 15.0
    arm_ahead: float = -3.0
    arm_out: float = 10.0
    elbow: float = 24.0
    limp: float = 0.0  # how bad it is

    @property
    def flies(self):
        return self.stance < 0.5

    @property
    def step(self):
        return self.speed * self.stride_time / 2


GAITS = {
    "normal": Gait(),
    "limp": Gait(speed=1.05, stride_time=1.17, stance=0.625, heel_up=51, toes_up=21, limp=1),
    "stooped": Gait(
        speed=0.85,
        stride_time=1.04,
        stance=0.66,
        width=0.16,
        lead=0.48,
        toes_up=8,
        heel_up=40,
        progress=(0.135, 0.385, 0.68, 0.91),
        clearance=(0.014, 0.012, 0.012, 0.012),
        pitch=(40, 25, 8, -5),
        knee=22,
        give=5,
        roll=2,
        turn=2.5,
        tilt=10,
        bend=24,
        nod=-18,
        arm_swing=5,
        arm_ahead=22,
        elbow=42,
    ),
    "marching": Gait(
        stride_time=1.08,
        stance=0.59,
        lead=0.415,
        toes_up=10,
        heel_up=50,
        progress=(0.148, 0.42, 0.68, 0.915),
        clearance=(0.07, 0.19, 0.22, 0.095),
        pitch=(55, 38, 14, -1),
        knee=17,
        give=8,
        tilt=-1,
        bend=-4,
        arm_swing=42,
        arm_ahead=6,
        elbow=40,
    ),
    "run": Gait(
        speed=3.0,
        stride_time=0.73,
        quickening=-0.2,  # runners speed up mostly by longer strides
        stance=0.33,
        lightening=-0.45,
        width=0.08,
        lead=0.235,
        toes_up=10,
        heel_up=42,
        progress=(0.107, 0.33, 0.6, 0.88),
        clearance=(0.1, 0.21, 0.09, 0.03),
        pitch=(84, 81, 33, -1),
        knee=15,
        give=0,
        bounce=0.042,
        sway=0.014,
        tilt=7,
        bend=3,
        nod=-6,
        arm_swing=28,
        arm_ahead=-12,
        arm_out=14,
        elbow=92,
    ),
}
# How far people's habits go either way: as a share of the usual value, or added to it.
_SHARES = {"stride_time": 0.05, "stance": 0.012, "width": 0.2, "sway": 0.15, "arm_swing": 0.3}
_SHARES |= {"roll": 0.25, "turn": 0.25, "give": 0.25, "toes_up": 0.12}
_ADDED = {"toe_out": 4, "tilt": 2.5, "bend": 3, "nod": 4, "arm_ahead": 3, "arm_out": 2, "elbow": 6}


def gait_of(person, name):
    """With the person's habits, which are the same in every gait."""
    gait, habit = GAITS[name], seeded(person.name, "gait")
    own = {key: getattr(gait, key) * (1 + habit.uniform(-by, by)) for key, by in _SHARES.items()}
    own |= {key: getattr(gait, key) + habit.uniform(-by, by) for key, by in _ADDED.items()}
    return replace(gait, **own)


def usual_speed(person, gait):
    return gait.speed * (person.size * person.tempo) ** 0.5


def timing(person, gait, speed):
    """The stride's time, and the stance's share of it. Tall people move as long pendulums do."""
    pace = speed / (gait.speed * person.size**0.5)
    stride_time = gait.stride_time * person.size**0.5 * pace**gait.quickening
    return stride_time, gait.stance * pace**gait.lightening
