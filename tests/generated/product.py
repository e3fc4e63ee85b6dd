"""All that the generator takes from the code under test."""

from modiffae import Motion, write
from modiffae.motion import Joint, Rig

__all__ = ["Joint", "Motion", "Rig", "write"]
