"""The 39 markers of an imported clip, in the order of UI-PRMD's columns."""

from modiffae.body.own.plug_in_gait import PLUG_IN_GAIT

MARKERS = PLUG_IN_GAIT.markers
HANDS_AND_FEET = [MARKERS.index(name) for name in ("LFIN", "RFIN", "LTOE", "RTOE")]
