from pathlib import Path

import pytest

import chalkproof
from chalkproof.derive import RULES, markdown


@pytest.fixture(scope="session")
def models():
    sections = Path(__file__).with_name("models.md").read_text(encoding="utf-8").split("\n## ")
    return dict(section.split("\n", 1) for section in sections[1:])


@pytest.fixture
def last_row(models):
    """The last line of a derivation, once its text has passed a strict check after its source."""

    def derived(model, names, **options):
        derivation = chalkproof.loads(models[model]).derive(*names.split(), **options)
        assert {line.rule for block in derivation.blocks for line in block.lines} <= RULES.keys()
        report = chalkproof.loads(f"{models[model]}\n{markdown(derivation)}").check()
        assert report.passes(True), [
            (x.right, x.reason) for x in report.steps if x.verdict != "proved"
        ]
        return derivation.blocks[-1].lines[-1].right

    return derived
