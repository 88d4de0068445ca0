"""`bvlab.explore` in a real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from bvlab.views.scenario import Scenario
from tools.harness import jupyter_lab, run_notebook

OWN = """
import time

def shrunk_mean(X, y, X_new, share):
    if len(X) == 2:
        raise KeyError("too few")
    time.sleep(0.05 * (len(X) > 500))
    return 0 * X_new[:, 0] + share * y.mean()

bvlab.explore(bvlab.learners.Function(shrunk_mean, [0, 1]), f="3", n=10, complexity=0)
"""


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """The page, its two live views, and the notebook's file."""
    file = tmp_path_factory.mktemp("lab") / "two.ipynb"
    sources = "import bvlab\nbvlab.explore(noise=0.3, complexity=5)", OWN
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, file)
    with jupyter_lab(file.parent) as address:
        page = browser.new_page(viewport={"width": 1200, "height": 1900})
        page.goto(address.format(file.name))
        run_notebook(page)
        views = [page.locator("iframe[title=bvlab]").nth(n).content_frame for n in (0, 1)]
        for view in views:
            expect(view.locator(".bv-scene[data-state=ready]")).to_be_visible(timeout=60_000)
        yield page, *views, file
        page.close()


def number(view, term):
    return view.locator(f'[data-term="{term}"] b').first


def test_two_views_move_apart_and_the_saved_notebook_keeps_their_pictures(lab):
    page, first, second, file = lab
    address = page.url
    first.get_by_role("slider", name="Noise").press("End")
    row = Scenario(noise=1.5).run().to_frame().set_index("complexity").loc[5]
    expect(number(first, "error")).to_have_text(f"{row.error:.3f}", timeout=20_000)
    expect(number(second, "bias²")).to_have_text("9.000")
    expect(number(second, "noise")).to_have_text("0.250")
    assert page.url == address
    stills = page.locator(".jp-RenderedSVG img")
    expect(page.locator(f'.jp-RenderedSVG img[src*="{row.error:.3f}"]')).to_have_count(1)
    expect(stills.filter(visible=True)).to_have_count(0)
    page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => {})")
    assert file.stat().st_size < 500_000
    assert f"error {row.error:.3f}" in str(nbformat.read(file, 4).cells[0].outputs)


def test_a_slow_model_shows_progress_and_stops_and_an_error_is_its_authors(lab):
    _, _, own, _ = lab
    rows = own.get_by_role("slider", name="Training-set size")
    rows.press("End")
    expect(own.get_by_role("progressbar")).to_be_visible()
    own.get_by_role("button", name="Stop").click()
    expect(own.get_by_role("status").filter(has_text="You stopped it")).to_be_visible()
    rows.press("Home")
    expect(own.get_by_text("Your function shrunk_mean with share=0 failed")).to_be_visible()
    expect(own.locator(".bv-traceback")).to_contain_text('raise KeyError("too few")')
    expect(own.locator(".bv-traceback")).not_to_contain_text("estimator.py")
