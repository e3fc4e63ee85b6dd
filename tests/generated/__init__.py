"""Made-up people who exercise, strike and walk, saved as different capture systems would.

>>> take = perform(person("ann"), "deep_squat", "incorrect")
>>> motion = MARKER_SETS["Helen Hayes"](take)
>>> knee = take.joints["left knee"]  # the truth, in metres with Z up
>>> take = walk(person("ann"), "limp", speed=1.0, side="left")
>>> take.truth.left.stance_share, take.truth.strikes[0].time
"""

from generated.characters import character
from generated.folders import write_karate, write_participants, write_rehab
from generated.gaits import GAITS
from generated.keypoints import KEYPOINTS
from generated.marker_sets import MARKER_SETS
from generated.movements import EXERCISES, SQUAT_ARMS, TECHNIQUES
from generated.people import person
from generated.performing import perform, perform_set
from generated.rigs import RIGS
from generated.walk_folders import write_speeds, write_walks
from generated.walking import walk, walk_and_return

SYSTEMS = MARKER_SETS | KEYPOINTS | RIGS

__all__ = [
    "EXERCISES",
    "GAITS",
    "KEYPOINTS",
    "MARKER_SETS",
    "RIGS",
    "SQUAT_ARMS",
    "SYSTEMS",
    "TECHNIQUES",
    "character",
    "perform",
    "perform_set",
    "person",
    "walk",
    "walk_and_return",
    "write_karate",
    "write_participants",
    "write_rehab",
    "write_speeds",
    "write_walks",
]
