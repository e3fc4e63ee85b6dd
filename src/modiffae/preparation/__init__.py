"""From recordings as they were captured to clean clips for training."""

from modiffae.preparation.outcome import Outcome
from modiffae.preparation.run import prepare
from modiffae.preparation.settings import Settings

__all__ = ["Outcome", "Settings", "prepare"]
