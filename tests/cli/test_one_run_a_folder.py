"""A second run into a folder fails at once, and a killed one leaves nothing for good."""

from pathlib import Path

import pytest
from small_data import SIZE_OPTIONS, contents, start_and_halt, write_small, write_uiprmd

# Each command's words, and a function that it calls once it has put something aside.
RUNS = {
    "train": (["data", "--steps=9", *SIZE_OPTIONS], "modiffae.training.checkpoint.save_checkpoint"),
    "prepare": (["data"], "modiffae.preparation.run.write_atomically"),
    "import": (["uiprmd", "set"], "modiffae.formats.write"),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_second_run_fails_and_a_killed_one_is_cleared_away(cli, name):
    write_small(Path("data"))
    write_uiprmd(Path("set"))
    (words, function), out = RUNS[name], Path("out")
    command = (name, *words, "-o", out)
    with start_and_halt(function, *command) as first:
        try:
            begun = contents(out)
            second = cli(*command, "--overwrite")
            assert contents(out) == begun and any(begun.values())
        finally:
            first.kill()
    [line] = second.err.splitlines()
    assert second.code == 1 and line.startswith("out: another run")

    (out / ".modiffae-0123456789ab.partial").write_text("half a file")
    (out / ".mine").write_text("mine")
    assert cli(*command).code == 0
    assert [path.name for path in out.rglob(".*")] == [".mine"]


def test_what_the_first_release_left_is_cleared_away_too(cli):
    left = [Path("out", name) for name in (".preparing-ab3_x9zq", ".importing-0k2jw8rt")]
    for folder in left:
        folder.mkdir(parents=True)
        (folder / "1.c3d").write_text("a copy")
    assert cli("prepare", write_small(Path("data")), "-o", "out").code == 0
    assert not any(folder.exists() for folder in left)
