"""The command line. It parses arguments, calls `chalkproof.api` and prints.

Each command imports what it needs when it runs, and the parser is `argparse`, so that starting
costs a small part of an import of SymPy.
"""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from chalkproof import api
from chalkproof.cli.arguments import parse, reading
from chalkproof.cli.build import build
from chalkproof.cli.status import INTERRUPTED, OK, UNUSABLE, explained, refuse, status_of
from chalkproof.cli.watch import keep_building
from chalkproof.errors import ChalkproofError
from chalkproof.files import write
from chalkproof.report import FORMATS, Style, changes, progress_bar
from chalkproof.results import FileReport


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(50_000)  # most of what a short run makes lives until its end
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
    if arguments.fix:
        reports, status = _fix(arguments)
    else:
        with progress_bar(sys.stderr) as progress:
            reports = api.check(
                arguments.paths, search=arguments.search, progress=progress, **reading(arguments)
            )
        status = OK
    style = Style.of(sys.stdout, verbose=arguments.verbose, strict=arguments.strict)
    sys.stdout.write(FORMATS[arguments.format](reports, style))
    return max(status, status_of(reports, arguments.paths, arguments.strict, arguments.hook))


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
    print(notes.derive_markdown(arguments.of, arguments.wrt, arguments.detail).rstrip())
    return OK


def _export(arguments: argparse.Namespace) -> int:
    target: Path | None = arguments.output
    if target and target.resolve() == arguments.file.resolve():
        raise ChalkproofError(f"{target} is the document itself; give -o another file")
    notes = api.load(arguments.file, **reading(arguments))
    module = notes.export(arguments.of, arguments.wrt, threads=arguments.threads)
    if target is None:
        sys.stdout.write(module)
    else:
        write(target, module.encode())
        print(f"wrote {target}")
    return OK


def _init(arguments: argparse.Namespace) -> int:
    from chalkproof.starter import WORKFLOW, start

    written = start(arguments.folder)
    for path, is_new in written.items():
        print(f"wrote {path}" if is_new else f"kept {path}, which was there already")
    print("In that folder, run `chalkproof check`, and then `chalkproof build`.")
    if written[arguments.folder / WORKFLOW]:
        print("Before you push, fill in OWNER and COMMIT in the workflow.")
    return OK


_COMMANDS: dict[str, Callable[[argparse.Namespace], int]] = {
    "check": _check,
    "build": lambda arguments: (keep_building if arguments.watch else build)(arguments),
    "derive": _derive,
    "export": _export,
    "init": _init,
}
