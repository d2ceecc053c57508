"""The command line. It parses arguments, calls `chalkproof.api` and prints.

Each command imports what it needs when it runs, and the parser is `argparse`, so that starting
costs a small part of an import of SymPy.
"""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from chalkproof import api
from chalkproof.cli.arguments import parse, reading
from chalkproof.cli.bounds import refuse_outside_inputs, refuse_outside_settings
from chalkproof.cli.build import build
from chalkproof.cli.status import INTERRUPTED, OK, UNUSABLE, refuse, status_of
from chalkproof.cli.watch import keep_building
from chalkproof.errors import ChalkproofError, explained
from chalkproof.files import write
from chalkproof.report import Style, changes, pieces, progress_bar
from chalkproof.results import FileReport
from chalkproof.settings import OWN_FOLDER


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(50_000)  # most of what a short run makes lives until its end
    atexit.register(gc.freeze)  # and is not worth collecting then
    try:
        arguments = parse(argv)
        status = _COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone. Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UNUSABLE
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        # Left to Python, this would exit with 1, which says that the mathematics is wrong.
        return refuse(explained(error))


def _check(arguments: argparse.Namespace) -> int:
    # A document that is done is garbage with circles in it, which only a full pass frees.
    gc.set_threshold(gc.get_threshold()[0], 2, 2)
    drafts = _standard_input(arguments)
    if arguments.fix:
        reports, status = _fix(arguments)
    else:
        with progress_bar(sys.stderr) as progress:
            reports = api.check(
                arguments.paths,
                search=arguments.search,
                progress=progress,
                drafts=drafts,
                **reading(arguments),
            )
        status = OK
    style = Style.of(
        sys.stdout, verbose=arguments.verbose, strict=arguments.strict, suspect=arguments.suspect
    )
    sys.stdout.writelines(pieces(arguments.format, reports, style))
    if arguments.format == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        _add_to_job_summary(Path(summary), reports, style)
    return max(status, status_of(reports, arguments.paths, arguments.strict, arguments.hook))


def _standard_input(arguments: argparse.Namespace) -> dict[Path, str]:
    """Its text by its name, if `-` is among the paths; the name then takes that one's place."""
    if Path("-") not in arguments.paths:
        if arguments.stdin_name:
            raise ChalkproofError("--stdin-name names standard input: give - as a path")
        return {}
    if arguments.fix:
        raise ChalkproofError("--fix writes to files, so it cannot mend standard input")
    from chalkproof.read import text_of_stream

    name = arguments.stdin_name or Path("stdin.md")
    arguments.paths = [name if path == Path("-") else path for path in arguments.paths]
    return {name: text_of_stream(sys.stdin.buffer, name)}


def _serve(_: argparse.Namespace) -> int:
    from chalkproof.server.protocol import serve

    serve()
    return OK


def _add_to_job_summary(path: Path, reports: Sequence[FileReport], style: Style) -> None:
    from chalkproof.report.job_summary import MAX_BYTES, job_summary

    with path.open("ab") as file:
        file.write(b"\n" + job_summary(reports, style, MAX_BYTES - file.tell() - 1).encode())


def _fix(arguments: argparse.Namespace) -> tuple[list[FileReport], int]:
    with progress_bar(sys.stderr) as progress:
        files = api.fix(
            arguments.paths, search=arguments.search, progress=progress, **reading(arguments)
        )
    stream = sys.stdout if arguments.format == "text" else sys.stderr
    status = OK
    for file in files:
        stream.write(changes(file.report.path, file.applied, Style.of(stream)))
        if file.refusal:
            status = refuse(f"no fix was applied: {file.refusal}")
    return [file.report for file in files], status


def _derive(arguments: argparse.Namespace) -> int:
    notes = api.load(arguments.file, **reading(arguments))
    options = {"solve": arguments.solve, "upstream": arguments.upstream}
    print(notes.derive_markdown(arguments.of, arguments.wrt, arguments.detail, **options).rstrip())
    return OK


def _export(arguments: argparse.Namespace) -> int:
    from chalkproof.output_files import Guard, sealed

    refuse_outside_settings(arguments, "context", "macros")
    notes = api.load(arguments.file, **reading(arguments))
    refuse_outside_inputs(arguments, arguments.file, notes.written.inputs)
    module = notes.export(arguments.of, arguments.wrt, arguments.threads, to=arguments.to).encode()
    target: Path | None = arguments.output
    if target is None or target == Path("-"):
        sys.stdout.write(sealed(module, "py").decode())
        return OK
    guard = Guard(arguments.root / OWN_FOLDER, arguments.force, "give -o another file")
    guard.protect(notes.written.inputs)
    guard.refuse_loss(target, module, "py")
    if copy := guard.keep_copy(target, module, "py"):
        print(f"kept the old {target} as {copy}")
    write(target, sealed(module, "py"))
    print(f"wrote {target}")
    return OK


def _init(arguments: argparse.Namespace) -> int:
    from chalkproof.starter import SAMPLES, start

    started = start(arguments.folder)
    for path, is_new in started.files.items():
        print(f"wrote {path}" if is_new else f"kept {path}, which was there already")
    path_argument = "" if started.sample_is_default else f" {SAMPLES}"
    check, then = (f"`chalkproof {command}{path_argument}`" for command in ("check", "build"))
    print(f"In that folder, run {check}, and then {then}.")
    if started.to_fill_in:
        print(
            f"Before you push, fill in {started.to_fill_in}: OWNER is the GitHub owner of "
            "Chalkproof's repository, and COMMIT a commit of it."
        )
    return OK


_COMMANDS: dict[str, Callable[[argparse.Namespace], int]] = {
    "check": _check,
    "build": lambda arguments: (keep_building if arguments.watch else build)(arguments),
    "derive": _derive,
    "export": _export,
    "init": _init,
    "server": _serve,
}
