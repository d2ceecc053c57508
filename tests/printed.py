"""Ways for tests to look at a PDF, and at HTML in a browser."""

import os
import re
import shutil
import subprocess

import pytest

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
needs_latex = pytest.mark.skipif(not shutil.which("latexmk"), reason="needs latexmk")
ENGINES = ["typst", pytest.param("latex", marks=needs_latex)]
CHROMIUM = shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()


def pdf_text(pdf, *options):
    run = subprocess.run(["pdftotext", *options, "-", "-"], input=pdf, capture_output=True)
    return run.stdout.decode()


def word_boxes(pdf):
    """For each page, the left, top, right and bottom of each word, and the word."""
    word = r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<'
    pages = pdf_text(pdf, "-bbox").split("<page ")[1:]
    return [[(*map(float, box), text) for *box, text in re.findall(word, page)] for page in pages]


def browse(folder, text, *options):
    (folder / "page.html").write_text(text, encoding="utf-8")
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={folder / 'profile'}", *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    command.append((folder / "page.html").as_uri())
    return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
