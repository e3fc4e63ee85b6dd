"""What a user can choose about a preparation."""

from dataclasses import dataclass

from modiffae.errors import ModiffaeError


@dataclass(frozen=True)
class Settings:
    to_rate: float = 25.0  # frames a second of the clean clips
    rate: float | None = None  # of the recordings, where they state none or a wrong one
    cut: bool = True
    cut_over: float = 10.0  # seconds; longer recordings without events are cut by their motion
    mirror: bool = True

    def __post_init__(self) -> None:
        if not 1 <= self.to_rate <= 1000:
            raise ModiffaeError(f"--to-rate {self.to_rate:g}: must be from 1 to 1000")
        if not 0 <= self.cut_over < float("inf"):
            raise ModiffaeError(f"--cut-over {self.cut_over:g}: must be 0 or more seconds")
