from dataclasses import replace

import numpy as np
import pytest

from modiffae import formats
from modiffae.motion import Motion, about_axis
from modiffae.preparation import prepare


class Folder:
    """A data folder made of `rehab` clips, changed at will."""

    def __init__(self, data, path):
        self.data, self.path, self.lines = data, path, ["file,performer,split,kind"]
        self.clean = path.with_name("clean")

    def clip(self, name):
        motion = formats.read(self.data / "rehab" / f"{name}.c3d")
        return Motion(motion.names, motion.positions, motion.rate, motion.units)

    def add(self, file, motion, kind, performer="s01", split="train"):
        formats.write(motion, self.path / file)
        self.lines.append(f"{file},{performer},{split},{kind}")
        (self.path / "labels.csv").write_text("\n".join(self.lines) + "\n")

    def fill(self, kind, people=("s01", "s05", "s08"), numbers=(2, 3), change=lambda m: m):
        for person in people:
            for number in numbers:
                name = f"{person}/{kind}_correct_{number:02}"
                self.add(f"{name}.c3d", change(self.clip(name)), kind, person)
        return self

    def prepare(self, *settings, **options):
        self.outcome = prepare(self.path, self.clean, *settings, **options)
        self.decided = {each.row.file: each for each in self.outcome.decisions}
        return self.outcome

    def with_t_pose(self, motion, held=50, lowering=35):
        """The straight arms of the first pose, held level and then lowered."""
        at = {name: index for index, name in enumerate(motion.names)}
        start = motion.positions[0]
        lead = np.repeat(start[None], held + lowering, 0)
        share = np.append(np.ones(held), np.cos(np.linspace(0, np.pi / 2, lowering)) ** 2)
        for side, other in ("LR", "RL"):
            shoulder = start[at[side + "SHO"]]
            outward = (shoulder - start[at[other + "SHO"]]) * [1, 1, 0]
            for part in ("UPA", "ELB", "FRM", "WRA", "WRB", "FIN"):
                arm = start[at[side + part]] - shoulder
                level = outward / np.linalg.norm(outward) * np.linalg.norm(arm)
                lead[:, at[side + part]] += share[:, None] * (level - arm)
        return replace(motion, positions=np.concatenate([lead, motion.positions]))

    def with_fall(self, motion):
        """Topples about the feet in the last third."""
        feet = motion.positions[0, motion.names.index("RHEE")]
        angles = np.clip(np.linspace(-3.5, 2, motion.frames), 0, 1.5)
        return replace(motion, positions=(motion.positions - feet) @ about_axis(0, angles) + feet)


@pytest.fixture
def folder(data, tmp_path):
    return Folder(data, tmp_path / "data")


@pytest.fixture
def real_folder(shared, tmp_path):
    return Folder(shared, tmp_path / "data")


@pytest.fixture(scope="module")
def faulty(data, tmp_path_factory):
    """Sound clips and planted faults, prepared once."""
    folder = Folder(data, tmp_path_factory.mktemp("faulty") / "data")
    for kind in ("deep_squat", "shoulder_abduction"):
        folder.fill(kind)
    kind = "shoulder_abduction"
    sound = folder.clip(f"s05/{kind}_correct_04")
    noise = np.random.default_rng(0).normal(0, 0.5, sound.positions.shape)
    gappy = sound.positions.copy()
    gappy[20:40, sound.names.index("LKNE")] = np.nan
    planted = {
        "sound": sound,
        "fall": folder.with_fall(sound),
        "static": replace(sound, positions=sound.positions[:1] + noise),
        "t_pose": folder.with_t_pose(sound),
        "overlong": replace(sound, rate=12.5),
        "one_frame": replace(sound, positions=sound.positions[:1]),
        "gappy": replace(sound, positions=gappy),
        "y_up": replace(sound, positions=sound.positions[..., [1, 2, 0]] / 1000 + 2, units="m"),
        "left": folder.clip(f"s07/{kind}_correct_04"),
    }
    for name, motion in planted.items():
        folder.add(f"{name}.c3d", motion, kind, "s07" if name == "left" else "s05")
    folder.add(
        "squat_fall.c3d", folder.with_fall(folder.clip("s05/deep_squat_correct_04")), "deep_squat"
    )
    folder.add("broken.c3d", sound, kind)
    (folder.path / "broken.c3d").write_bytes(b"not a recording")
    folder.prepare()
    return folder
