"""`chalkproof server` in a real editor, set up as the manual says."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MANUAL = HERE.parent.parent / "docs" / "editors.md"
LINE = r"二乗 🎉𝒳 です。So $2 + 2 = 4$, and 😀 $7 \cdot 8 = 54$."


@pytest.fixture(scope="module")
def nvim():
    program = shutil.which("nvim")
    said = subprocess.check_output([program, "--version"], text=True) if program else ""
    version = re.match(r"NVIM v(\d+)\.(\d+)", said)
    if not version or tuple(map(int, version.groups())) < (0, 12):
        pytest.skip("needs Neovim 0.12 or later on PATH")
    return program


def session(nvim, document):
    folder = document.parent
    [snippet] = re.findall(r"^```lua\n(.*?)^```", MANUAL.read_text(encoding="utf-8"), re.M | re.S)
    (folder / "init.lua").write_text(snippet, encoding="utf-8")
    homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    options = ["--clean", "--headless", "-n", "-u", "init.lua", "-S", HERE / "neovim_session.lua"]
    done = subprocess.run(
        [nvim, *options, document.name],
        cwd=folder,
        env=os.environ | homes | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def bytes_before(words):
    return LINE.encode().index(words.encode())


@pytest.mark.parametrize("name", ["講義 notes.md", "chapter.tex"])
def test_a_slip_is_shown_explained_and_mended(nvim, tmp_path, name):
    (tmp_path / name).write_text(f"計算 🧮\n\n{LINE}\n", encoding="utf-8")
    seen = session(nvim, tmp_path / name)
    slip, tick = bytes_before("54"), [2, bytes_before("$, and"), "✓"]
    assert seen["diagnostics"] == [["ERROR", "wrong-step", 2, slip, 2, slip + 2]]
    assert seen["ticks"] == [tick]
    assert seen["hover"].startswith("**refuted**") and "56" in seen["hover"]
    assert seen["mended"] == ["計算 🧮", "", LINE.replace("54", "56")]
    assert seen["mended_ticks"] == [tick, [2, slip + 2, "✓"]]
