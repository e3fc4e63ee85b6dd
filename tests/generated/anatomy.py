"""The joints of a person of 1.75 m, and the sites on and in the body that systems track.

A segment has the name of the joint at which it starts. Offsets are millimetres ahead, to the
left and up, standing with the arms hanging and the palms inwards. Pairs give the left one.
"""

import numpy as np

HEIGHT = 1.75
SIDES = {"left": 1, "right": -1}

_CENTRAL_JOINTS = {
    "waist": ("pelvis", -15, 0, 105),
    "chest": ("waist", 0, 0, 175),
    "neck": ("chest", 0, 0, 265),
    "head": ("neck", 20, 0, 115),
}
_PAIRED_JOINTS = {
    "collar": ("chest", 20, 25, 215),
    "shoulder": ("collar", -15, 150, -5),
    "blade": ("collar", -15, 150, -5),  # the shoulder blade, which turns about the same centre
    "elbow": ("shoulder", 0, 0, -295),
    "wrist": ("elbow", 0, 0, -255),
    "hip": ("pelvis", 0, 88, 0),
    "knee": ("hip", 0, 0, -420),
    "ankle": ("knee", 0, 0, -420),
    "toe": ("ankle", 135, 0, -55),
}
ANKLE_HEIGHT = 0.078

_CENTRAL_SITES = {
    "crown": ("head", 0, 0, 175),
    "forehead": ("head", 105, 0, 100),
    "occiput": ("head", -100, 0, 85),
    "mid_head": ("head", 10, 0, 60),
    "nose": ("head", 115, 0, 25),
    "mid_neck": ("neck", 10, 0, 58),
    "c7": ("chest", -70, 0, 280),
    "t2": ("chest", -90, 0, 235),
    "t8": ("chest", -120, 0, 85),
    "t10": ("chest", -118, 0, 30),
    "notch": ("chest", 62, 0, 210),
    "sternum": ("chest", 100, 0, 125),
    "xiphoid": ("chest", 120, 0, 30),
    "mid_chest": ("chest", 0, 0, 110),
    "between_shoulders": ("chest", 5, 0, 215),
    "mid_back": ("waist", 0, 0, 90),
    "l1": ("waist", -95, 0, 115),
    "l3": ("waist", -85, 0, 60),
    "l5": ("waist", -90, 0, 10),
    "sacrum": ("pelvis", -130, 0, 85),
}
_PAIRED_SITES = {
    "temple": ("head", 80, 60, 90),
    "back_head": ("head", -75, 62, 88),
    "above_ear": ("head", 0, 85, 80),
    "ear": ("head", 0, 75, 40),
    "inner_eye": ("head", 90, 18, 60),
    "eye": ("head", 88, 32, 60),
    "outer_eye": ("head", 82, 46, 60),
    "mouth": ("head", 92, 25, -10),
    "scapula": ("chest", -125, 90, 150),
    "low_scapula": ("chest", -120, 85, 70),
    "acromion": ("blade", -16, 5, 42),
    "back_shoulder": ("blade", -70, -20, 5),
    "mid_arm": ("shoulder", 0, 0, -148),
    "high_arm": ("shoulder", -15, 55, -115),
    "low_arm": ("shoulder", -15, 52, -170),
    "outer_elbow": ("shoulder", 0, 45, -295),
    "inner_elbow": ("shoulder", 0, -45, -295),
    "mid_forearm": ("elbow", 0, 0, -128),
    "high_forearm": ("elbow", 0, 42, -105),
    "low_forearm": ("elbow", 0, 36, -150),
    "radius": ("elbow", 38, 8, -250),
    "ulna": ("elbow", -36, 10, -250),
    "back_wrist": ("elbow", 0, 28, -250),
    "palm": ("wrist", 0, 0, -75),
    "knuckle": ("wrist", 18, 24, -82),
    "outer_knuckle": ("wrist", -32, 20, -75),
    "thumb1": ("wrist", 28, -10, -30),
    "thumb2": ("wrist", 50, -15, -62),
    "thumb_tip": ("wrist", 62, -18, -110),
    "index1": ("wrist", 26, 0, -92),
    "index2": ("wrist", 28, -4, -132),
    "index_tip": ("wrist", 28, -14, -175),
    "middle1": ("wrist", 5, 0, -95),
    "middle2": ("wrist", 5, -4, -138),
    "middle_tip": ("wrist", 5, -14, -186),
    "little1": ("wrist", -32, 0, -82),
    "little2": ("wrist", -35, -4, -113),
    "little_tip": ("wrist", -36, -12, -150),
    "asis": ("pelvis", 72, 125, 72),
    "psis": ("pelvis", -125, 46, 90),
    "crest": ("pelvis", -15, 155, 105),
    "back_waist": ("pelvis", -110, 90, 85),
    "buttock": ("pelvis", -10, 50, 30),
    "trochanter": ("hip", -5, 88, -15),
    "mid_thigh": ("hip", 0, 0, -210),
    "high_thigh": ("hip", 10, 92, -190),
    "low_thigh": ("hip", 10, 80, -260),
    "front_thigh": ("hip", 78, 10, -290),
    "outer_knee": ("hip", -5, 60, -420),
    "inner_knee": ("hip", -5, -58, -420),
    "fibula": ("knee", -15, 58, -55),
    "tuberosity": ("knee", 55, 0, -70),
    "mid_shank": ("knee", 0, 0, -210),
    "high_shank": ("knee", -10, 62, -175),
    "low_shank": ("knee", -10, 52, -240),
    "shin": ("knee", 45, 5, -180),
    "outer_ankle": ("knee", -8, 44, -422),
    "inner_ankle": ("knee", 5, -42, -412),
    "heel": ("ankle", -68, 0, -30),
    "sole_heel": ("ankle", -50, 0, -58),
    "meta1": ("ankle", 135, -42, -42),
    "meta2": ("ankle", 135, -5, -30),
    "meta5": ("ankle", 112, 52, -48),
    "toe_tip": ("toe", 62, -12, 0),
    "small_toe": ("toe", 25, 42, -3),
}


def _on_both_sides(central, paired):
    table = {name: (on, np.array(offset) / 1000) for name, (on, *offset) in central.items()}
    for side, sign in SIDES.items():
        for name, (on, *offset) in paired.items():
            segment = f"{side} {on}" if on in _PAIRED_JOINTS else on
            table[f"{side} {name}"] = segment, np.array(offset) * [1, sign, 1] / 1000
    return table


JOINTS = _on_both_sides(_CENTRAL_JOINTS, _PAIRED_JOINTS)  # name: parent, offset; parents first
SEGMENTS = ("pelvis", *JOINTS)
SITES = _on_both_sides(_CENTRAL_SITES, _PAIRED_SITES) | {
    joint: (joint, np.zeros(3)) for joint in SEGMENTS
}
