"""What loading a project does about the snapshot. Each case needs an interpreter of its own."""

import os
import subprocess
import sys

import pytest

HEADER = "import tfwasm\nguest = tfwasm.Guest('demo', version='0.1.0')\n"


def load(parent, files, then=""):
    """Loads a project as a build does, and runs `then` with its files gone, as in a call."""
    folder = parent / "build"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    path = [*map(os.path.abspath, sys.path), str(folder / "project"), str(folder / "site")]
    script = f"""
import os, sys
sys.path = {path!r}
import tfwasm_component, main
os.rename({str(folder)!r}, {str(parent / "gone")!r})
{then}
"""
    env = os.environ | {"PYTHONTZPATH": ""}
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env)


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


def test_the_collector_runs_within_a_call_and_not_while_its_values_arrive(tmp_path):
    function = "import gc\nguest.function('f', returns='bool')(lambda _: gc.isenabled())"
    then = """
from wit_world.exports.functions import CallRequest
print(main.gc.isenabled())
request = CallRequest('f', [tfwasm_component._bindings.wit.Node_Sequence([])], None, [])
print(tfwasm_component.Functions().call(request).value)
"""
    run = load(tmp_path, {"project/main.py": HEADER + function}, then)
    assert (run.stdout, run.stderr) == ("False\n[Node_Boolean(value=True)]\n", "")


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
        return helper.late()
""",
    }
    then = "import importlib.util; print(main.late(), importlib.util.find_spec('private'))"
    run = load(tmp_path, files, then)
    assert (run.stdout, run.stderr) == ("7 None\n", "")


PLUGINS = {
    "site/library.py": "VALUE = 7",
    "project/private.py": "",
    "project/plugins/__init__.py": "",
    "project/plugins/first.py": "from .deep.second import VALUE",
    "project/plugins/deep/second.py": "from library import VALUE; print('ran')",
    "project/plugins/broken.py": "def",
    "project/plugins/key.pem": "",
}


@pytest.mark.parametrize(
    "body",
    [
        "return importlib.import_module('plugins.first')",
        "return importlib.import_module(f'plugins.{name}')",
        "return importlib.import_module('.' + name, package='plugins')",
        "from importlib import import_module as get; import plugins; return get('plugins.' + name)",
    ],
)
def test_the_projects_package_can_be_imported_by_name_and_runs_only_then(tmp_path, body):
    main = f"{HEADER}import importlib\ndef late(name): {body}"
    then = """
print('called')
print(main.late('first').VALUE)
print([path for path in tfwasm_component._files._kept if path.endswith(('/private.py', 'key.pem'))])
"""
    run = load(tmp_path, PLUGINS | {"project/main.py": main}, then)
    assert (run.stdout, run.stderr) == ("called\nran\n7\n[]\n", "")


def test_a_package_stays_private_where_nothing_imports_by_name(tmp_path):
    files = PLUGINS | {"project/main.py": HEADER + "import plugins"}
    run = load(tmp_path, files, "import plugins.first")
    assert "No module named 'plugins.first'" in run.stderr


def test_only_the_packages_in_the_guest_have_metadata(tmp_path):
    files = {
        "site/used.py": "",
        "site/used_one-1.2.dist-info/METADATA": "Name: Used.One\nVersion: 1.2",
        "site/used_one-1.2.dist-info/RECORD": "used.py,,",
        "site/used_one-1.2.dist-info/direct_url.json": "{}",
        "site/unused-3.dist-info/METADATA": "Name: unused\nVersion: 3",
        "project/main.py": HEADER + "import used",
    }
    then = """
from importlib import metadata
print(metadata.version('used-one'), metadata.distribution('used-one').read_text('direct_url.json'))
metadata.version('unused')
"""
    run = load(tmp_path, files, then)
    assert run.stdout == "1.2 None\n"
    assert "No package metadata was found for unused" in run.stderr


def test_a_package_can_read_and_list_its_own_files(tmp_path):
    files = {
        "site/library/__init__.py": "",
        "site/library/words.txt": "größe",
        "site/library/plugin/__init__.py": "",
        "project/main.py": HEADER + "import library",
    }
    then = """
import importlib.resources, library, os, pkgutil
[folder] = library.__path__
words = importlib.resources.files(library) / 'words.txt'
assert words.read_text() == pkgutil.get_data('library', 'words.txt').decode() == 'größe'
assert words.stat().st_size == 7
assert [(it.name, it.ispkg) for it in pkgutil.iter_modules([folder])] == [('plugin', True)]
assert [found[1:] for found in os.walk(folder)] == [
    (['plugin'], ['__init__.py', 'words.txt']), ([], ['__init__.py'])
]
"""
    assert load(tmp_path, files, then).stderr == ""


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ("open(main.__file__)", "at the top of a module"),
        ("open(main.__file__, 'w')", "cannot write files"),
        (
            "import tfwasm, zoneinfo; tfwasm._stdlib._FOLDER += '-gone'; zoneinfo.ZoneInfo('UTC')",
            "add `import zoneinfo` to main.py",
        ),
    ],
)
def test_what_cannot_work_names_the_way_out(tmp_path, then, message):
    assert message in load(tmp_path, {"project/main.py": HEADER}, then).stderr


@pytest.mark.parametrize(("imports", "paid"), [("", False), ("import zoneinfo", True)])
def test_only_a_guest_that_imports_zoneinfo_holds_the_zones(tmp_path, imports, paid):
    then = "import tfwasm; print(any('tzdata' in path for path in tfwasm._files._kept))"
    run = load(tmp_path, {"project/main.py": HEADER + imports}, then)
    assert (run.stdout, run.stderr) == (f"{paid}\n", "")
