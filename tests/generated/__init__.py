"""Made-up people who exercise and strike, saved as different capture systems would save them.

>>> take = perform(person("ann"), "deep_squat", "incorrect")
>>> motion = MARKER_SETS["Helen Hayes"](take)
>>> knee = take.joints["left knee"]  # the truth, in metres with Z up
"""

from generated.folders import write_karate, write_participants, write_rehab
from generated.keypoints import KEYPOINTS
from generated.marker_sets import MARKER_SETS
from generated.movements import EXERCISES, SQUAT_ARMS, TECHNIQUES
from generated.people import person
from generated.performing import perform, perform_set
from generated.rigs import RIGS

SYSTEMS = MARKER_SETS | KEYPOINTS | RIGS

__all__ = [
    "EXERCISES",
    "KEYPOINTS",
    "MARKER_SETS",
    "RIGS",
    "SQUAT_ARMS",
    "SYSTEMS",
    "TECHNIQUES",
    "perform",
    "perform_set",
    "person",
    "write_karate",
    "write_participants",
    "write_rehab",
]
