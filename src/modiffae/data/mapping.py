"""A lab's own marker or joint names, as a table with the columns `yours` and `model`."""

from pathlib import Path

from modiffae.data.attributes import name_key
from modiffae.data.sheet import Problems, parse_sheet, read_small_file


def read_mapping(path: Path) -> dict[str, str]:
    sheet = parse_sheet(read_small_file(path), str(path), ["yours"])
    header, problems = [name_key(name) for name in sheet.header], Problems(str(path))
    if "model" not in header:
        problems.add(sheet.header_row, "has no column called 'model'")
        problems.raise_if_any()
    mapping: dict[str, str] = {}
    for number, cells in sheet.rows.items():
        own, meant = (cells[header.index(column)] for column in ("yours", "model"))
        if own and meant and mapping.setdefault(own, meant) != meant:
            problems.add(number, f"{own} is already mapped to {mapping[own]}")
    problems.raise_if_any()
    return mapping
