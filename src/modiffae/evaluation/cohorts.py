"""Which clips a model is tested on, and which it is compared with."""

from dataclasses import dataclass

from modiffae.data.labels import LabelTable, Row
from modiffae.data.seen import Seen
from modiffae.errors import ModiffaeError


@dataclass(frozen=True)
class Cohorts:
    training: list[Row]  # the judge, the baselines and the reference groups come from these
    unseen: list[Row]  # of people whom neither the model nor the judge has seen
    seen: list[Row]  # held-out clips of the people in `training`
    notes: list[str]


def choose_cohorts(
    table: LabelTable, trained_on: Seen, split: str | None, rate: float | None = None
) -> Cohorts:
    """The unseen people's rows in `split`; without one, in the first split that has any."""
    known = trained_on.people_among(table.rows, rate)
    strangers = [row for row in table.rows if row.performer not in known]
    splits = [split] if split else ["test", "validation", "train"]
    chosen = next((one for one in splits if any(row.split == one for row in strangers)), None)
    if chosen is None:
        raise ModiffaeError(
            f"{table.path}: has no {f'{split} rows of ' * bool(split)}performers that the model "
            "has not seen, and its figures on those it was trained on would flatter it. Mark some "
            "performers' rows as test, train without them (`modiffae train DATA -o MODEL`), and "
            "evaluate that with --model"
            + ". If these are other people of the same names, rename them"
            * bool(trained_on.names)
        )
    unseen = [row for row in strangers if row.split == chosen]
    tested = {row.performer for row in unseen}
    others = [row for row in table.rows if row.performer not in tested]
    familiar = [row for row in others if row.performer in known]
    own = [row for row in familiar if row.split == "train"]
    training = own or [row for row in others if row.split == "train"]
    if not training:
        raise ModiffaeError(
            f"{table.path}: has no train rows of other performers than those to be tested; "
            "the judge and the baselines are fitted on such rows"
        )
    notes = []
    if chosen != "test":
        notes.append(f"The unseen people's clips are {chosen} rows, not test rows.")
    if not all(row.names_performer for row in unseen):
        notes.append(
            "The table has no performer column, so each clip counts as a person. If the “unseen” "
            "clips are of people in training, the figures here are too kind."
        )
    if not own:
        notes.append(
            "The model was trained on other data. “Training” here means this table's train rows, "
            "so the report cannot tell whether generated clips copy the model's own training clips."
            " Nor can it tell whether the model saw other recordings of the “unseen” people."
        )
    if not trained_on.complete:
        notes.append(
            "The model comes from one of format 1, whose training clips are not known. If that "
            "one was trained on the “unseen” people, the figures here are too kind."
        )
    if left_out := sum(row.split == "test" for row in familiar):
        notes.append(f"{left_out} test rows are left out: the model was trained on their people.")
    seen = [row for row in familiar if row.split == "validation"]
    return Cohorts(training, unseen, seen, notes)
