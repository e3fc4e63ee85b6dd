"""All that the generator takes from the code under test."""

from modiffae import Motion, write
from modiffae.motion import Event, Joint, Rig

__all__ = ["Event", "Joint", "Motion", "Rig", "write"]
