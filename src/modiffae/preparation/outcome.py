"""What a preparation did."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from modiffae.data.labels import Row
from modiffae.preparation.decisions import Decision


@dataclass(frozen=True)
class Outcome:
    decisions: tuple[Decision, ...]
    rows: tuple[Row, ...]  # of the clean clips, in the order of the decisions that keep one
    notes: tuple[str, ...]  # what could not be done, and why
    report: Path
    table: Path  # of the decisions

    def summary(self) -> list[str]:
        kept = [each for each in self.decisions if each.keep]
        recordings = len({each.row.file for each in self.decisions})
        found = {
            "Dropped": Counter(each.topic for each in self.decisions if not each.keep),
            "Kept with a remark": Counter(
                topic
                for each in kept
                for topic in sorted({reason.partition(":")[0] for reason in each.reasons})
                if topic != "side"
            ),
        }
        mirrored = sum(each.mirror for each in kept)
        lines = [f"Clips: {len(kept)}, from {recordings} recordings. Mirrored: {mirrored}."]
        for title, counts in found.items():
            if counts:
                listed = ", ".join(f"{count} {topic}" for topic, count in counts.most_common(10))
                lines.append(f"{title}: {listed}.")
        return [*lines, *self.notes]
