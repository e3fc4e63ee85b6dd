"""Where each combination of labels lies, and how people and repetitions vary around it."""

from dataclasses import dataclass

from modiffae.model.combinations import Combinations
from modiffae.motion import Array


@dataclass(frozen=True, eq=False)
class CarryOver:
    """How much of a clip's departure from the usual is the person's or the repetition's own, and
    so survives a change of category. The rest belongs to the old movement, and goes with it."""

    effects: Array  # (effects, spectrum): the mean spectrum, by `Combinations.rows`
    to_median: Array  # (effects, spectrum): from there to the most typical one
    shares: Array  # (attributes, combinations, terms * points + 1), from 0 to 1


@dataclass(frozen=True, eq=False)
class Guide:
    combinations: Combinations
    effects: Array  # (effects, latent): the mean z, by `Combinations.rows`
    scatter: Array  # (latent, latent): noise @ scatter varies as z does around its mean
    carry_over: CarryOver | None  # for the default recipe

    def mean_z(self, codes: Array) -> Array:
        """(clips, latent) for `codes` (clips, attributes)."""
        return self.combinations.rows(codes) @ self.effects
