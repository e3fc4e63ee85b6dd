"""Imports point one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import modiffae

ROOT = Path(modiffae.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
}


def imports_of(module):
    """Of the package's own modules, wherever in the file they stand."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{each.name}" for each in node.names)
            found |= {name if name in MODULES else node.module for name in names}
    # The top level holds the version, and loads its other names late.
    return found & MODULES.keys() - {"modiffae"}


@pytest.mark.parametrize("depth", [2, None], ids=["packages", "modules"])
def test_there_is_no_import_cycle(depth):
    graph = {}
    for module in MODULES:
        own, *others = (".".join(each.split(".")[:depth]) for each in (module, *imports_of(module)))
        graph.setdefault(own, set()).update(set(others) - {own})
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("modiffae.motion") < order.index("modiffae.api")


def test_motion_imports_nothing_of_the_package():
    assert not imports_of("modiffae.motion")
