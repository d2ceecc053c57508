"""The HTML as headless Chromium lays it out."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from printed import browse, needs_chromium

import chalkproof
from chalkproof.render import render

pytestmark = needs_chromium
SOURCE = Path(__file__).with_name("sampler.md").read_text(encoding="utf-8")
SOURCE += "\n<!-- chalk: assume u > 0 -->\n\n$$ \\sqrt{u^2} = u $$\n"
# A frame can be narrower than the narrowest window.
PROBE = """<!DOCTYPE html><meta charset="utf-8"><pre></pre><script>
function probe(view) {
  const page = view.document, step = [...page.querySelectorAll("main details")].pop();
  const shown = () => step.querySelector(":scope > div math").checkVisibility();
  const closed = shown();
  step.querySelector("summary").click();
  document.querySelector("pre").textContent = JSON.stringify({
    opens: [closed, shown()],
    assumption: step.querySelector(":scope > div math").getAttribute("alttext"),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    fonts: [...page.fonts].map(font => font.status),
    requests: view.performance.getEntriesByType("resource").map(entry => entry.name),
    scripts: page.scripts.length,
    ink: view.getComputedStyle(page.body).color,
  });
}
</script>"""


@pytest.fixture(scope="module")
def handout():
    notes = chalkproof.loads(SOURCE)
    return render(notes.document, notes.check(), ["html"])["html"].decode()


@pytest.mark.parametrize(
    ("width", "dark", "ink"), [(360, True, "rgb(255, 255, 255)"), (1000, False, "rgb(0, 0, 0)")]
)
def test_on_a_screen(tmp_path, handout, width, dark, ink):
    frame = (
        f'<iframe width="{width}" srcdoc="{html.escape(handout)}" '
        'onload="this.contentDocument.fonts.ready.then(() => probe(this.contentWindow))"></iframe>'
    )
    scheme = f"--blink-settings=preferredColorScheme={int(not dark)}"
    dom = browse(tmp_path, PROBE + frame, scheme, "--virtual-time-budget=5000", "--dump-dom")
    assert json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom)[1])) == {
        "opens": [False, True],
        "assumption": "u > 0",
        "overflow": 0,
        "fonts": ["loaded"],
        "requests": [],
        "scripts": 0,
        "ink": ink,
    }


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_in_print(tmp_path, handout):
    pdf = tmp_path / "page.pdf"
    browse(tmp_path, handout, "--no-pdf-header-footer", f"--print-to-pdf={pdf}")
    boxes = subprocess.run(["pdftotext", "-bbox", pdf, "-"], capture_output=True).stdout.decode()
    assert '<page width="612.' in boxes  # the sampler asks for letter paper
    assert boxes.count(">reorder<") == handout.count(">reorder<") > 0
    assert max(map(float, re.findall(r'xMax="(.*?)"', boxes))) < 612 - 24 / 25.4 * 72 + 1
