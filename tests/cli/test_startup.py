"""What the command's own process leaves unimported."""

import subprocess
import sys

from modiffae.cli.startup import import_lazily


def test_an_edit_runs_none_of_the_slow_imports(squat):
    edit = ["edit", "squat.c3d", "--set", "form=correct", "-o", "edited.c3d"]
    command = [sys.executable, "-X", "importtime", "-m", "modiffae", *edit]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " safetensors" in imports
    slow = ("torch", "numpy.f2py.", "numpy.testing.", "scipy.special.", "scipy.spatial")
    assert not [name for name in slow if f" {name}" in imports]


def test_a_lazy_module_runs_once_it_is_used(tmp_path, monkeypatch, capsys):
    (tmp_path / "lazily_imported").mkdir()
    (tmp_path / "lazily_imported" / "part.py").write_text("print('ran')\nanswer = 42")
    monkeypatch.syspath_prepend(tmp_path)
    import_lazily("lazily_imported.part")
    from lazily_imported import part

    assert not capsys.readouterr().out
    assert part.answer == 42 and capsys.readouterr().out == "ran\n"
