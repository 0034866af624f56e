"""The manual's examples run as written, and it names all of the public API."""

import re

import pytest
from driving import printed_by

from hedgerow import core
from hedgerow.viz.assets import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
WITH_EXAMPLES = [page for page in PAGES if "```python" in TEXTS[page]]


@pytest.mark.slow
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    script = "\n".join(re.findall(r"```python\n(.*?)```", TEXTS[page], re.S))
    assert printed_by(script, tmp_path)


def test_every_public_name_is_in_the_manual():
    words = set(re.findall(r"\w+", " ".join(TEXTS.values())))
    assert set(core.__all__) - words == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", TEXTS[page]):
        target = (page.parent / file).resolve()
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", TEXTS[target], re.M)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]
