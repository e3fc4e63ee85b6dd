"""The tennis experiment of results.md: python docs/measure_skill.py DATA FOLDER

Each skilled player is held out in turn, with an equal share of the others. Models and reports that
are in FOLDER already are used again.
"""

import csv
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

import modiffae
from modiffae.errors import ModiffaeError
from modiffae.evaluation.run import Options, evaluate
from modiffae.formats import read
from modiffae.training.run import Settings, train

SKILLS = ("regular", "high")
EDITS = 300  # of single strokes, in each fold
counts, changes = defaultdict(Counter), defaultdict(list)


def write_folds(data, folder):
    with (data / "labels.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    regular, high = (sorted({r["performer"] for r in rows if r["skill"] == s}) for s in SKILLS)
    for number, group in enumerate(np.array_split(regular, len(high))):
        tested = {*group, high[number]}
        table = folder / f"fold{number}.csv"
        with table.open("w", newline="") as file:
            writer = csv.DictWriter(file, [*rows[0], "split"])
            writer.writeheader()
            for row in rows:
                writer.writerow(row | {"split": "test" if row["performer"] in tested else "train"})
        yield table, [row for row in rows if row["performer"] in tested]


def count_strokes(report):
    """What `evaluate` found, with each stroke as a clip."""
    for name, edits in report["edits"].items():
        tried = edits["edits"]
        counts[f"{name} edits of one stroke"].update(
            tried=tried,
            reached=int(np.sum(edits["reached"])),
            unedited_read_as_target=round(edits["methods"]["no_edit"]["reached"]["value"] * tried),
            forced_kept_the_other=round(edits["methods"]["forced"]["kept"]["value"] * tried),
            unedited_kept_the_other=round(edits["methods"]["no_edit"]["kept"]["value"] * tried),
        )
        for one in edits["failures"]["by_class"]:
            counts[f"{name} edits of one stroke, failures"].update(one["why"])


def count_takes(model, data, rows):
    """What a user gets of whole takes."""
    strokes, chances = model.attributes[0].values, defaultdict(list)
    for number, row in enumerate(rows):
        take = read(data / row["file"])
        before = model.score(take)
        for one in before.repetitions:
            right = one.values.get("stroke") == row["stroke"]
            counts["strokes in whole takes"].update(found=1, familiar=one.familiar, right=right)
            if one.familiar:
                high, sure = one.values["skill"] == "high", one.confidence["skill"]
                counts[f"strokes of {row['skill']} players"].update(found=1, read_as_high=high)
                chances[row["skill"], row["performer"]].append(sure if high else 1 - sure)
        others = [one for one in strokes if one != row["stroke"]]
        skill = SKILLS[row["skill"] == "regular"]
        for name, value in (("stroke", others[number % len(others)]), ("skill", skill)):
            tally = counts[f"{name} edits of whole takes"]
            tally.update(tried=1)
            try:
                edit = model.edit_and_report(take, {name: value})
            except ModiffaeError as error:
                tally.update(physical="physical check" in str(error))
                continue
            tally.update(passed=1, kept_the_stroke=edit.after["stroke"] == row["stroke"])
            # The moment that a posture is told at differs from take to take.
            for change in (one for one in edit.changes if name == "skill" and not one.moment):
                changes[value, change.name, change.unit].append((change.before, change.after))
    means = {
        skill: [np.mean(own) for (its, _), own in chances.items() if its == skill]
        for skill in SKILLS
    }
    ranked = np.greater.outer(means["high"], means["regular"])
    counts["pairs of players"].update(pairs=ranked.size, skilled_first=int(ranked.sum()))


def main(data, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for table, rows in write_folds(data, folder):
        saved, report = (folder / f"{table.stem}-{name}" for name in ("model", "report"))
        if not (saved / "model.json").exists():
            train(data, saved, Settings(labels=table))
        model = modiffae.load(saved)
        if not (report / "report.json").exists():
            evaluate(data, model, report, Options(table, edits=EDITS, generated=20, umap=False))
        figures = json.loads((report / "report.json").read_text())
        print(table.stem, *(line for own in figures["summary"].values() for line in own), sep="\n ")
        count_strokes(figures)
        count_takes(model, data, rows)
    for name, tally in counts.items():
        print(f"{name}: {dict(tally)}")
    for (target, name, unit), pairs in sorted(changes.items()):
        before, after = np.transpose(pairs)
        print(
            f"to {target}, {name}: {before.mean():.2f} to {after.mean():.2f} {unit}, "
            f"up in {(after > before).sum()} of {len(pairs)} takes"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
