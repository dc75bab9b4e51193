"""What loading a project does about the snapshot. Each case needs an interpreter of its own."""

import os
import subprocess
import sys

import pytest

HEADER = "import tfwasm\nguest = tfwasm.Guest('demo', version='0.1.0')\n"


def load(folder, files, then=""):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    path = [*map(os.path.abspath, sys.path), str(folder / "project"), str(folder / "site")]
    script = f"import sys; sys.path = {path!r}\nimport tfwasm_component, main\n{then}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


@pytest.mark.parametrize(
    "draw",
    [
        "import random; SALT = random.choice('abc')",
        "import random; SALT = random.Random().random()",
        "import secrets; SALT = secrets.token_hex()",
    ],
)
def test_a_draw_on_import_fails_the_build(tmp_path, draw):
    run = load(tmp_path, {"project/main.py": HEADER + draw})
    assert "main.py, line 3 draws a random value on import" in run.stderr


def test_a_missing_guest_fails_the_build(tmp_path):
    assert "must set `guest = " in load(tmp_path, {"project/main.py": ""}).stderr


def test_generators_follow_the_call_unless_they_have_their_own_seed(tmp_path):
    files = {
        "site/library.py": "import random; ID = random.random()",
        "project/main.py": HEADER
        + "import library, random\nfree, fixed = random.Random(), random.Random(1)\nfixed.random()",
    }
    then = """
import os, random
os.urandom = bytes
tfwasm_component._entropy.reseed()
first = random.Random(0).random()
print([rng.random() == first for rng in (random, main.free, main.fixed)])
"""
    run = load(tmp_path, files, then)
    assert (run.stdout, run.stderr) == ("[True, True, False]\n", "")


def test_late_imports_work_with_no_files_and_unused_files_stay_private(tmp_path):
    files = {
        "site/library/__init__.py": "def late():\n from . import part\n return part.VALUE",
        "site/library/part.py": "VALUE = __import__('needed').VALUE",
        "site/library-1.dist-info/METADATA": "Name: library\nRequires-Dist: Needed.Too>=1",
        "site/library-1.dist-info/top_level.txt": "library",
        "site/needed.py": "VALUE = 7",
        "site/needed_too-1.dist-info/METADATA": "Name: needed-too",
        "site/needed_too-1.dist-info/top_level.txt": "needed",
        "project/private.py": "",
        "project/helper.py": "def late():\n import library\n return library.late()",
        "project/main.py": HEADER
        + """
def late():
    import helper
    try:
        import absent
    except ImportError:
        return helper.late(), 'é'.encode('punycode')
""",
    }
    (tmp_path / "site").mkdir()
    then = """
import importlib.machinery, importlib.util
sys.meta_path.remove(importlib.machinery.PathFinder)
print(main.late(), importlib.util.find_spec('private'))
"""
    run = load(tmp_path, files, then)
    assert (run.stdout, run.stderr) == ("(7, b'9ca') None\n", "")
