"""Imports run one way, and the pins match the declared ranges."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from packaging.requirements import Requirement

from bvlab.server import lectures
from bvlab.views import PAGES
from bvlab.views.menu import ENTRIES
from tools.harness import ROOT

# Each may import only from its own layer or a later one.
LAYERS = [
    "__init__ __main__ cli",
    "export notebook",
    "server",
    "web",
    "lecture",
    "views",
    "diagnosis",
    "figures",
    "scene",
    "tables",
    "simulation resampling",
    "learners problems",
    "stats",
    "_core",
]
LAYER_OF = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
ONLY_IMPORTER = {"streamlit": "server", "plotly": "scene"}
SOURCES = sorted((ROOT / "bvlab").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way():
    for path in SOURCES:
        part = path.relative_to(ROOT / "bvlab").parts[0].removesuffix(".py")
        for package, *inside in imports(path):
            assert ONLY_IMPORTER.get(package, part) == part or part == "notebook", path
            if package == "bvlab" and inside:
                assert LAYER_OF[inside[0]] >= LAYER_OF[part], (path, inside)


def test_pages_hold_no_mathematics():
    for path in (ROOT / "pages").glob("*.py"):
        assert not {"numpy", "scipy", "sklearn", "plotly"} & {name[0] for name in imports(path)}


def test_importing_bvlab_loads_neither_streamlit_nor_plotly():
    code = "import sys, bvlab; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


@pytest.mark.slow
def test_the_teaching_views_need_numpy_and_contourpy_alone():
    code = """
import sys
before = set(sys.modules)
from bvlab import views
for page in views.PAGES.values():
    for view in page.views[:5]:
        settings = view.read({"n": "10", "datasets": "10"})
        view.packet(settings, settings)
loaded = {name.split(".")[0] for name in set(sys.modules) - before}
print(*sorted(name for name in loaded - sys.stdlib_module_names if "cython" not in name))
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert loaded.split() == ["bvlab", "contourpy", "numpy"]


def test_every_teaching_page_is_served():
    offered = set(ENTRIES)
    assert offered == {*PAGES, *lectures.KEYS, "your_data"}
    assert {path.stem for path in (ROOT / "pages").glob("*.py")} == offered


@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt"])
def test_the_pins_satisfy_pyproject(name):
    lines = (ROOT / name).read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for wanted in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        wanted = Requirement(wanted)
        versions = [next(iter(pin.specifier)).version for pin in pins if pin.name == wanted.name]
        assert versions, wanted
        assert all(version in wanted.specifier for version in versions), wanted


@pytest.mark.skipif(not shutil.which("make"), reason="Windows has no make.")
def test_make_names_the_python_that_it_needs_and_leaves_no_environment(tmp_path):
    for name in ("Makefile", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (old := tmp_path / "python3.9").write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.2'
    )
    old.chmod(0o755)
    made = subprocess.run(
        ["make", "run", f"PYTHON={old}"], cwd=tmp_path, capture_output=True, text=True
    )
    assert re.search(r"needs Python 3\.11 or later; .* is Python 3\.9\.2", made.stderr)
    assert not (tmp_path / ".venv").exists()


@pytest.mark.slow
def test_no_learner_reaches_for_scipy_or_scikit_learn_at_a_page_s_largest_size():
    """Large tables are handed to them, and the static site has neither."""
    code = """
import sys
from bvlab import views
for view in (view for page in views.PAGES.values() for view in page.views):
    fields = {field["name"]: field for field in view.read({}).fields()}
    # The replay is slow, and has the same learners and sizes as the duel.
    varies = "learner" in fields and view.key != "replay"
    for learner, _ in fields["learner"]["options"] if varies else [("", "")]:
        link = {"datasets": "10"} | ({"learner": learner} if learner else {})
        link |= {"n": fields["n"]["values"][-1]} if "n" in fields else {}
        link |= {"problem": "pinwheel"} if view.key == "classification" else {}
        view.show(link)
print({"scipy", "sklearn"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


def test_no_modules_import_each_other_even_for_types():
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCES
    }
    graph = {}
    for module, path in modules.items():
        # "from a import b" needs the module a.b if there is one, and otherwise a.
        names = (
            ".".join(name if ".".join(name) in modules else name[:-1]) for name in imports(path)
        )
        graph[module] = {name for name in names if name in modules}
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_plotly_s_private_parts_are_known_to_one_script():
    private = re.compile(r"_full[A-Z]|calcdata|\._[a-z]|\b[pd]2[pd]\b")
    scripts = (ROOT / "bvlab" / "web" / "scripts").rglob("*.js")
    assert [path.name for path in scripts if private.search(path.read_text("utf-8"))] == ["plot.js"]


def test_a_class_s_name_has_one_meaning():
    names = Counter(
        name
        for path in SOURCES
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
