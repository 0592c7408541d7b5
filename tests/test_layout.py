"""The shape of the two packages, as docs/architecture.md gives it."""

from collections import Counter

import pytest

from tests.running import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text()
MOST_LOOSE_MODULES = {"harness": 4, "python_impl": 8}
MOST_FILES = 20


def loose_modules(package):
    return [path.name for path in (ROOT / package).glob("[a-z]*.py")]


@pytest.mark.parametrize(("package", "most"), MOST_LOOSE_MODULES.items())
def test_few_modules_are_loose(package, most):
    assert len(loose_modules(package)) <= most


@pytest.mark.parametrize("package", MOST_LOOSE_MODULES)
def test_no_folder_is_crowded(package):
    files = Counter(
        path.parent
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    )
    assert [folder for folder, count in files.items() if count > MOST_FILES] == []


@pytest.mark.parametrize("package", MOST_LOOSE_MODULES)
def test_the_architecture_page_names_every_folder_and_loose_module(package):
    folders = [path.parent.name + "/" for path in (ROOT / package).rglob("__init__.py")]
    assert [name for name in folders + loose_modules(package) if name not in PAGE] == []
