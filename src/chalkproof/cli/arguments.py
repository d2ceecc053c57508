"""The commands' arguments, with a project's settings for those that are not given."""

import argparse
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from chalkproof.project import project_around
from chalkproof.report import FORMATS
from chalkproof.search import Search
from chalkproof.settings import EDITIONS, ENGINES, HANDOUT_FORMATS, find_settings


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    given = _parser().parse_args(argv)
    return given if given.command in ("init", "server") else with_settings(given)


def with_settings(given: argparse.Namespace) -> argparse.Namespace:
    """A copy in which a setting counts where no argument was given. `given` keeps the original."""
    arguments, settings = argparse.Namespace(**vars(given), given=given), find_settings()
    for field in fields(settings):
        if getattr(given, field.name, None) in (None, []):
            setattr(arguments, field.name, getattr(settings, field.name))
    hook = getattr(given, "hook", False)
    typed = getattr(given, "paths", None) and not hook
    arguments.project = project_around(settings.root)
    chooser = None if typed else arguments.project
    arguments.search = Search(settings.exclude, settings.root, arguments.out, hook, chooser)
    return arguments


def reading(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options of every function that reads a document."""
    return {"context": arguments.context, "macros": arguments.macros, "cache": arguments.cache}


def _handout_formats(text: str) -> list[str]:
    formats = list(dict.fromkeys(name.strip() for name in text.split(",")))
    if unknown := [name for name in formats if name not in HANDOUT_FORMATS]:
        choices = ", ".join(HANDOUT_FORMATS)
        raise argparse.ArgumentTypeError(f"unknown format {unknown[0]!r} (choose from {choices})")
    return formats


class _Version(argparse.Action):
    """Looks the version up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version("chalkproof"))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chalkproof",
        description="A proofreader for the mathematics in Markdown and LaTeX documents.",
        epilog="Exit status: 0, no error; 1, an error in the mathematics; "
        "2, a wrong call, a file that cannot be read, or no formula in any file.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, add_arguments, purpose in (
        ("check", _check_arguments, "prove each step, or show a counterexample"),
        ("build", _build_arguments, "check, then write handouts"),
        ("derive", _derive_arguments, "print a proved derivation as Markdown"),
        ("export", _export_arguments, "write a Python module for a value and gradients"),
    ):
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        command.set_defaults(command=name)
        add_arguments(command)
        for flag, holds in (
            ("--context", "directives, one a line, to apply before the document"),
            ("--macros", "a TeX file to take macros from"),
        ):
            command.add_argument(flag, type=Path, action="append", metavar="FILE", help=holds)
        command.add_argument(
            "--cache", action=argparse.BooleanOptionalAction, help="reuse verdicts (default: yes)"
        )
    purpose = "start a folder with a derivation, settings and a CI workflow"
    init = commands.add_parser("init", help=purpose, description=purpose, allow_abbrev=False)
    init.set_defaults(command="init")
    init.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="(default: .)"
    )
    purpose = "proofread in an editor: a language server on standard input and output"
    server = commands.add_parser("server", help=purpose, description=purpose, allow_abbrev=False)
    server.set_defaults(command="server")
    server.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # editors add it
    return parser


def _paths_argument(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a file or a folder (default: derivations)",
    )


def _force_argument(command: argparse.ArgumentParser) -> None:
    purpose = "replace a file that Chalkproof did not write, unless it is a source"
    command.add_argument("--force", action="store_true", help=purpose)


def _check_arguments(command: argparse.ArgumentParser) -> None:
    _paths_argument(command)
    add = command.add_argument
    add("--format", choices=FORMATS, help="the report's format (default: text)")
    add(
        "--strict",
        action=argparse.BooleanOptionalAction,
        help="fail on a warning or a step that is not proved",
    )
    add("--suspect", action="store_true", help="also report suspect steps, likeliest first")
    add("--fix", action="store_true", help="write the confirmed fixes, then report what remains")
    add("-v", "--verbose", action="store_true", help="show how each step was read and decided")
    add(
        "--stdin-name",
        type=Path,
        metavar="NAME",
        help="the name of the text that `-` reads (default: stdin.md)",
    )
    add("--hook", action="store_true", help="skip named files that are excluded; allow no formula")


def _build_arguments(command: argparse.ArgumentParser) -> None:
    _paths_argument(command)
    add = command.add_argument
    every = ",".join(HANDOUT_FORMATS)
    add("--out", type=Path, metavar="DIR", help="(default: output)")
    add("--to", type=_handout_formats, metavar="LIST", help=f"(default: {every})")
    add("--engine", choices=ENGINES, help="for PDF (default: typst)")
    add("--templates", type=Path, metavar="DIR", help="templates that override the built-in ones")
    add("--edition", choices=EDITIONS, default="handout", help="(default: handout)")
    add("--seed", type=int, default=0, metavar="N", help="draws slips or blanks (default: 0)")
    add("--blank", metavar="STEPS", help="for a worksheet: all, 30%%, 4,7 or 7:2,9:1-3")
    _force_argument(command)
    add = command.add_mutually_exclusive_group().add_argument
    add("--watch", action="store_true", help="build again on every save, until Ctrl-C")
    add("--check", action="store_true", help="write nothing; fail if a .tex or .md is out of date")


def _quantity_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE", help="the document with the model")
    command.add_argument("--of", required=True, metavar="LATEX", help="the quantity, such as E")


def _derive_arguments(command: argparse.ArgumentParser) -> None:
    _quantity_arguments(command)
    add = command.add_argument
    add("--wrt", metavar="LATEX", help="the variable to differentiate by")
    ends = command.add_mutually_exclusive_group().add_argument
    ends("--solve", action="store_true", help="go on to the point where the gradient is zero")
    ends(
        "--upstream",
        metavar="LOSS",
        help="give the backward pass: this loss's gradient, from its gradient by the quantity",
    )
    add(
        "--detail",
        choices=("brief", "normal", "full"),
        default="normal",
        help="how many steps to show (default: normal)",
    )


def _export_arguments(command: argparse.ArgumentParser) -> None:
    _quantity_arguments(command)
    add = command.add_argument
    add("--wrt", action="append", metavar="LATEX", help="a variable; can repeat, or be left out")
    add("--to", choices=("numpy", "torch", "jax"), default="numpy", help="(default: numpy)")
    add("-o", "--output", type=Path, metavar="FILE", help="(default: -, standard output)")
    _force_argument(command)
    add("--threads", action="store_true", help="use every core; the module needs threadpoolctl")
