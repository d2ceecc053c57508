"""The command line. It parses arguments, calls `chalkproof.api` and prints.

Each command imports what it needs when it runs, and the parser is `argparse`, so that starting
costs a small part of an import of SymPy.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chalkproof.errors import ChalkproofError
from chalkproof.files import stale, write
from chalkproof.report import FORMATS, Style, changes, details, progress_bar, summary
from chalkproof.results import FileReport
from chalkproof.search import Search
from chalkproof.settings import ENGINES, HANDOUT_FORMATS, Settings, find_settings

if TYPE_CHECKING:
    from chalkproof.notes import Notes

OK, FAILED, UNUSABLE, INTERRUPTED = 0, 1, 2, 130

TRACKED_FORMATS = ("tex", "md")  # those that `build --check` compares


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    try:
        _fill_in(arguments, find_settings())
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except ChalkproofError as error:
        return _refuse(str(error))
    except BrokenPipeError:
        # The reader has gone. Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UNUSABLE
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        # Left to Python, this would exit with 1, which says that the mathematics is wrong.
        if os.environ.get("CHALKPROOF_TRACEBACK"):
            raise
        return _refuse(f"a fault in Chalkproof: {error!r}; CHALKPROOF_TRACEBACK=1 shows where")


def _fill_in(arguments: argparse.Namespace, settings: Settings) -> None:
    """A setting counts where no argument was given."""
    for field in fields(settings):
        if getattr(arguments, field.name, None) in (None, []):
            setattr(arguments, field.name, getattr(settings, field.name))
    hook = getattr(arguments, "hook", False)
    arguments.search = Search(settings.exclude, settings.root, arguments.out, named_too=hook)


def _reading(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"context": arguments.context, "macros": arguments.macros, "cache": arguments.cache}


def _check(arguments: argparse.Namespace) -> int:
    from chalkproof import api

    if arguments.fix:
        reports, status = _fix(arguments)
    else:
        with progress_bar(sys.stderr) as progress:
            reports = api.check(
                arguments.paths, search=arguments.search, progress=progress, **_reading(arguments)
            )
        status = OK
    style = Style.of(sys.stdout, verbose=arguments.verbose, strict=arguments.strict)
    sys.stdout.write(FORMATS[arguments.format](reports, style))
    return max(status, _status(reports, arguments.paths, arguments.strict, arguments.hook))


def _fix(arguments: argparse.Namespace) -> tuple[list[FileReport], int]:
    from chalkproof import api

    with progress_bar(sys.stderr) as progress:
        files = api.fix(
            arguments.paths, search=arguments.search, progress=progress, **_reading(arguments)
        )
    stream = sys.stdout if arguments.format == "text" else sys.stderr
    status = OK
    for file in files:
        stream.write(changes(file.report.path, file.applied, Style.of(stream)))
        if file.refusal:
            status = _refuse(f"no fix was applied: {file.refusal}")
    return [file.report for file in files], status


def _build(arguments: argparse.Namespace) -> int:
    sources = arguments.search.documents(arguments.paths)
    formats = [f for f in arguments.to if f in TRACKED_FORMATS or not arguments.check]
    if not formats:
        raise ChalkproofError("--check compares only tex and md, and --to names neither")
    _guard_outputs(sources, arguments.out, formats)
    style = Style.of(sys.stdout)
    reports, status = [], OK
    for source in sources:
        try:
            notes = _load(source, arguments)
            report = notes.check()
            reports += (parts := notes.reports())
            sys.stdout.writelines(details(part, style) for part in parts)
            if report.errors:
                print(f"nothing written for {source}, which has an error")
            elif report.formulas:
                status = max(status, _publish(notes, report, formats, arguments))
            else:
                print(f"nothing written for {source}, which has no formula")
        except ChalkproofError as error:
            status = _refuse(str(error))
    if status == UNUSABLE:
        return status
    sys.stdout.write(summary(reports, style))
    return max(status, _status(reports, arguments.paths))


def _publish(
    notes: "Notes", report: FileReport, formats: Sequence[str], arguments: argparse.Namespace
) -> int:
    from chalkproof.render import render

    rendered = render(
        notes.document, report, formats, engine=arguments.engine, templates=arguments.templates
    )
    status = OK
    for suffix, content in rendered.items():
        target = _target(notes.document.path, arguments.out, suffix)
        if not arguments.check:
            write(target, content)
            print(f"wrote {target}")
        elif stale(target, content):
            print(f"{target} is out of date; run `chalkproof build` without --check")
            status = FAILED
    return status


def _derive(arguments: argparse.Namespace) -> int:
    notes = _load(arguments.file, arguments)
    print(notes.derive_markdown(arguments.of, arguments.wrt, arguments.detail).rstrip())
    return OK


def _export(arguments: argparse.Namespace) -> int:
    target: Path | None = arguments.output
    if target and target.resolve() == arguments.file.resolve():
        raise ChalkproofError(f"{target} is the document itself; give -o another file")
    notes = _load(arguments.file, arguments)
    module = notes.export(arguments.of, arguments.wrt, threads=arguments.threads)
    if target is None:
        sys.stdout.write(module)
    else:
        write(target, module.encode())
        print(f"wrote {target}")
    return OK


def _load(path: Path, arguments: argparse.Namespace) -> "Notes":
    from chalkproof import api

    return api.load(path, **_reading(arguments))


def _target(source: Path, folder: Path, suffix: str) -> Path:
    return folder / f"{source.stem}.{suffix}"


def _guard_outputs(sources: Sequence[Path], folder: Path, formats: Sequence[str]) -> None:
    """Refuses a build in which an output would replace a source or another output."""
    inputs = {source.resolve() for source in sources}
    writers: dict[Path, Path] = {}
    for source in sources:
        for target in (_target(source, folder, suffix) for suffix in formats):
            if target.resolve() in inputs:
                raise ChalkproofError(f"{target} is a source; give --out another folder")
            if (other := writers.setdefault(target, source)) != source:
                raise ChalkproofError(f"{other} and {source} would both be written to {target}")


def _status(
    reports: Sequence[FileReport], paths: Sequence[Path], strict: bool = False, hook: bool = False
) -> int:
    if unreadable := [str(report.path) for report in reports if report.unreadable]:
        return _refuse(f"could not check {', '.join(unreadable)}")
    if not (hook or any(report.formulas for report in reports)):
        return _refuse(f"no formula found in {', '.join(map(str, paths))}")
    return OK if all(report.passes(strict) for report in reports) else FAILED


def _refuse(message: str) -> int:
    sys.stdout.flush()
    print(f"{Style.of(sys.stderr).paint('error', 'error')}: {message}", file=sys.stderr)
    return UNUSABLE


def _handout_formats(text: str) -> list[str]:
    formats = list(dict.fromkeys(name.strip() for name in text.split(",")))
    if unknown := [name for name in formats if name not in HANDOUT_FORMATS]:
        choices = ", ".join(HANDOUT_FORMATS)
        raise argparse.ArgumentTypeError(f"unknown format {unknown[0]!r} (choose from {choices})")
    return formats


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chalkproof",
        description="A proofreader for the mathematics in Markdown and LaTeX documents.",
        epilog="Exit status: 0, no error; 1, an error in the mathematics; "
        "2, a wrong call, a file that cannot be read, or no formula in any file.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, run, add_arguments, purpose in (
        ("check", _check, _check_arguments, "prove each step, or show a counterexample"),
        ("build", _build, _build_arguments, "check, then write handouts"),
        ("derive", _derive, _derive_arguments, "print a proved derivation as Markdown"),
        ("export", _export, _export_arguments, "write a NumPy module for a value and gradients"),
    ):
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        command.set_defaults(run=run)
        add_arguments(command)
        for flag, holds in (
            ("--context", "directives, one a line, to apply before the document"),
            ("--macros", "a TeX file to take macros from"),
        ):
            command.add_argument(flag, type=Path, action="append", metavar="FILE", help=holds)
        command.add_argument(
            "--cache", action=argparse.BooleanOptionalAction, help="reuse verdicts (default: yes)"
        )
    return parser


def _paths_argument(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a file or a folder (default: derivations)",
    )


def _check_arguments(command: argparse.ArgumentParser) -> None:
    _paths_argument(command)
    add = command.add_argument
    add("--format", choices=FORMATS, help="the report's format (default: text)")
    add(
        "--strict",
        action=argparse.BooleanOptionalAction,
        help="fail on a warning or a step that is not proved",
    )
    add("--fix", action="store_true", help="apply the unambiguous fixes, then report what remains")
    add("-v", "--verbose", action="store_true", help="show how each step was read and decided")
    add("--hook", action="store_true", help="skip named files that are excluded; allow no formula")


def _build_arguments(command: argparse.ArgumentParser) -> None:
    _paths_argument(command)
    add = command.add_argument
    every = ",".join(HANDOUT_FORMATS)
    add("--out", type=Path, metavar="DIR", help="(default: output)")
    add("--to", type=_handout_formats, metavar="LIST", help=f"(default: {every})")
    add("--engine", choices=ENGINES, help="for PDF (default: typst)")
    add("--templates", type=Path, metavar="DIR", help="templates that override the built-in ones")
    add("--check", action="store_true", help="write nothing; fail if a .tex or .md is out of date")


def _quantity_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE", help="the document with the model")
    command.add_argument("--of", required=True, metavar="LATEX", help="the quantity, such as E")


def _derive_arguments(command: argparse.ArgumentParser) -> None:
    _quantity_arguments(command)
    add = command.add_argument
    add("--wrt", metavar="LATEX", help="the variable to differentiate by")
    add(
        "--detail",
        choices=("brief", "normal", "full"),
        default="normal",
        help="how many steps to show (default: normal)",
    )


def _export_arguments(command: argparse.ArgumentParser) -> None:
    _quantity_arguments(command)
    add = command.add_argument
    add("--wrt", action="append", required=True, metavar="LATEX", help="a variable; can repeat")
    add("-o", "--output", type=Path, metavar="FILE", help="(default: standard output)")
    add("--threads", action="store_true", help="use every core; the module needs threadpoolctl")
