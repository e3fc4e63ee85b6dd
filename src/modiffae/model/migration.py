"""Reading models of earlier formats, by rewriting their description as the current one."""

from typing import Any

import numpy as np

from modiffae.body.fitting import shows_flight
from modiffae.motion import Array


def from_version_1(described: dict[str, Any], arrays: dict[str, Array]) -> dict[str, Any]:
    """Every model of version 1 has an own body. New arrays are added to `arrays`."""

    def array(values: Any) -> dict[str, str]:
        arrays[name := f"migrated.{len(arrays)}"] = np.asarray(values)
        return {"array": name}

    def stored(packed: dict[str, str]) -> Array:
        return arrays[packed["array"]]

    def record(kind: str, **fields: Any) -> dict[str, Any]:
        return {"type": kind, "fields": fields}

    body, atlas, guide = (dict(described[name]["fields"]) for name in ("body", "atlas", "guide"))
    prior, layout = body.pop("prior"), body.pop("layout")["fields"]
    segments = record("Segments", names=body.pop("segment_names"), blends=body.pop("segments"))
    heights = 3 * np.array(body["feet"], int) + 2
    flies = shows_flight(stored(prior["fields"]["covariance"])[np.ix_(heights, heights)])
    del body["knee_limit"]
    labels = guide["combinations"]["fields"]
    counts, usual = np.array(labels["counts"], int), stored(labels["usual"])
    groups, size = len(stored(atlas["whitening"])), len(layout["names"])
    whole = record(
        "PartNovelty",
        **{name: atlas[name] for name in ("axes", "whitening", "exemplars")},
        limits=array(np.full(groups, atlas["limit"])),
        carries=array(np.ones(groups, bool)),
        most_extent=array(np.full(groups, np.inf)),
        least_extent=float(np.exp(atlas["least_extent"] / 0.35) / 2),
    )
    statistics = []
    if guide["carry_over"]:
        carry_over = {name: stored(each) for name, each in guide["carry_over"]["fields"].items()}
        shares = carry_over["shares"]
        shrinkage = record(
            "ResidualShrinkage",
            links=array(shares[..., :-1].reshape(*shares.shape[:2], shares.shape[2] // size, size)),
            duration=array(shares[..., -1]),
            about_rest=array(np.zeros(len(counts), bool)),
            saturation=array(np.full((len(usual), size), np.inf)),
        )
        typical = array(carry_over["effects"] + carry_over["to_median"])
        build = array(np.ones((2, size)))
        statistics = [
            record(
                "FeatureStatistics",
                sensor="",
                build=build,
                typical=typical,
                spread=array(np.zeros(len(usual))),
                shrinkage=shrinkage,
            )
        ]
    training = _with_people_counted(described["training"])
    if "validation" in training:
        training["validation"] = _with_people_counted(training["validation"])
    return described | {
        "training": training,
        "seen": {"checksums": [], "complete": True, "names": described["training"]["performers"]},
        "body": record(
            "Body",
            **body,
            names=layout["names"],
            layout=record("Layout", **layout, prior=prior, segments=segments),
            flies=flies,
        ),
        "names_movement": array((np.arange(len(counts)) == np.argmax([*counts, 0])) & (counts > 0)),
        "labels": record("LabelRegression", **labels),
        "prior": record("LatentPrior", effects=guide["effects"], scatter=guide["scatter"]),
        "statistics": statistics,
        "novelty": record(
            "NoveltyDetector",
            parts={"fields": {"body": whole}},
            mirrors=array(np.full(groups, atlas["mirrors"])),
        ),
        "templates": record(
            "Templates",
            movements=atlas["movements"],
            points=array(np.ones((len(stored(atlas["movements"])), size), bool)),
            seconds=atlas["seconds"],
        ),
        "durations": atlas["durations"],
        "mean_body": described["stand_in"],
    }


def _with_people_counted(figures: dict[str, Any]) -> dict[str, Any]:
    nameless = {key: value for key, value in figures.items() if key != "performers"}
    return nameless | {"people": len(figures["performers"])}
