from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from modiffae.cli import options
from modiffae.cli.console import say, show
from modiffae.errors import ModiffaeError


class DataSet(StrEnum):
    BANDAI_NAMCO = "bandai-namco"
    KYOKUSHIN = "kyokushin"
    UIPRMD = "uiprmd"


def command(
    data_set: Annotated[DataSet, typer.Argument(metavar="bandai-namco|kyokushin|uiprmd")],
    source: Annotated[Path, typer.Argument(help="The data set as published: a zip or a folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The data folder to fill.")],
    overwrite: options.Overwrite = False,
    download: Annotated[
        bool, typer.Option("--download", help="Kyokushin: first fetch the zip (10 GB) to SOURCE.")
    ] = False,
    url: Annotated[str | None, typer.Option(help="Kyokushin: where --download fetches.")] = None,
    participants: Annotated[
        Path | None, typer.Option(help="Kyokushin: the table of grades, if not in SOURCE.")
    ] = None,
    test_athlete: Annotated[
        str | None, typer.Option(help="Kyokushin: who is kept for testing, if not B0372.")
    ] = None,
    seed: Annotated[
        int, typer.Option(help="Bandai Namco, Kyokushin: chooses the held-out clips.")
    ] = 0,
) -> None:
    """Turn a published data set into a folder of clips with a labels.csv."""
    from modiffae.data.importers import bandai_namco, kyokushin, uiprmd
    from modiffae.data.importers.download import download_zip
    from modiffae.data.importers.filling import check_import
    from modiffae.data.importers.report import REPORT_NAME

    for_kyokushin = download or url or participants or test_athlete
    if data_set is DataSet.BANDAI_NAMCO:
        if for_kyokushin:
            raise ModiffaeError(
                "import bandai-namco takes only SOURCE, --output, --seed and --overwrite"
            )
        report = bandai_namco.import_bandai_namco(
            source, output, seed=seed, overwrite=overwrite, progress=say
        )
    elif data_set is DataSet.UIPRMD:
        if for_kyokushin or seed:
            raise ModiffaeError("import uiprmd takes only SOURCE, --output and --overwrite")
        report = uiprmd.import_uiprmd(source, output, overwrite=overwrite, progress=say)
    else:
        if url and not download:
            raise ModiffaeError("--url says where --download fetches from; add --download")
        if download:
            check_import(source, output, overwrite, participants)
            target = source if source.suffix.lower() == ".zip" else source / kyokushin.ZIP_NAME
            download_zip(url or kyokushin.URL, target, say)
        report = kyokushin.import_kyokushin(
            source,
            output,
            participants=participants,
            test_athlete=test_athlete,
            seed=seed,
            overwrite=overwrite,
            progress=say,
        )
    show(report.text(examples=3))
    say(f"Wrote {output}; the full lists are in {output / REPORT_NAME}")
