"""What an import did, what it left out, and where the data was not as described."""

from collections import defaultdict
from dataclasses import dataclass, field

from modiffae.data.labels import Row

REPORT_NAME = "import-report.txt"


@dataclass
class Report:
    rows: list[Row] = field(default_factory=list)
    # Both hold, for each reason, the files or clips that it applies to.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def skip(self, what: str, reason: str) -> None:
        self.skipped[reason.removeprefix(f"{what}: ")].append(what)

    def note(self, what: str, finding: str) -> None:
        self.notes[finding].append(what)

    def text(self, examples: int | None = None) -> str:
        """With `examples`, at most that many names are listed under each reason."""
        splits = [row.split for row in self.rows]
        counts = ", ".join(f"{splits.count(s)} {s}" for s in ("train", "validation", "test"))
        named = all(row.names_performer for row in self.rows)
        people = len({row.performer for row in self.rows}) if named else "unnamed"
        lines = [f"Clips: {len(self.rows)} ({counts}). Performers: {people}."] if splits else []
        for title, groups in (("Skipped", self.skipped), ("Note", self.notes)):
            for reason, names in groups.items():
                lines.append(f"{title} ({len(names)}): {reason}")
                lines += [f"  {name}" for name in names[:examples]]
                if examples is not None and len(names) > examples:
                    lines.append(f"  and {len(names) - examples} more")
        return "\n".join(lines)
