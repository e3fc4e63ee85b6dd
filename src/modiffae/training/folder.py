"""What a run may do to the model and the checkpoint that its folder already holds."""

from pathlib import Path

from modiffae.errors import ModiffaeError
from modiffae.files import file_checksum
from modiffae.model.description import DESCRIPTION, model_files
from modiffae.outputs.rule import check_outputs
from modiffae.training import checkpoint


def resumes(folder: Path, resume: bool, overwrite: bool) -> bool:
    """An unfinished run is work too: only `overwrite` gives it up."""
    return (folder / checkpoint.FILE_NAME).exists() and (resume or not overwrite)


def model_checksum(folder: Path) -> str:
    """Empty where there is no model."""
    return file_checksum(folder / DESCRIPTION) if (folder / DESCRIPTION).is_file() else ""


def check_folder(folder: Path, base: Path | None, resume: bool, overwrite: bool) -> None:
    """A run that resumes keeps the leave that it began with, for that one model."""
    if base and base.exists() and folder.exists() and base.samefile(folder):
        raise ModiffaeError(f"{folder}: is also the model to start from; choose another output")
    had_leave = resumes(folder, resume, overwrite) and (
        checkpoint.read_position(folder).replaces == model_checksum(folder)
    )
    check_outputs(model_files(folder), model_files(base) if base else [], overwrite or had_leave)
