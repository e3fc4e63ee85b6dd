"""The `modiffae` command. Each module here is one thin command that imports its work late."""

import sys
from importlib import import_module

import typer

from modiffae.cli.console import escape_what_cannot_be_encoded, say
from modiffae.cli.startup import hasten
from modiffae.errors import ModiffaeError
from modiffae.extras import needing_extra

# Command name: its module here, which defines a function called `command`.
COMMANDS = {
    "demo": "demo",
    "info": "info",
    "score": "score",
    "compare": "compare",
    "edit": "edit",
    "convert": "convert",
    "view": "view",
    "studio": "studio",
    "import": "import_data",
    "prepare": "prepare",
    "train": "train",
    "evaluate": "evaluate",
    "generate": "generate",
    "reproduce": "reproduce",
}


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Change one attribute of a motion-capture recording and keep the rest.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name, module in COMMANDS.items():
        app.command(name)(import_module(f"modiffae.cli.{module}").command)
    app.callback()(lambda: None)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Without `arguments`, the process is the command's own."""
    if arguments is None and len(sys.argv) > 1:
        hasten(sys.argv[1])
    escape_what_cannot_be_encoded()
    try:
        with needing_extra("train", "this command"):
            build_app()(arguments, prog_name="modiffae")
    except ModiffaeError as error:
        say(str(error))
        sys.exit(1)
    except OSError as error:
        say(f"{error.filename or 'modiffae'}: {error.strerror or error}")
        sys.exit(1)
