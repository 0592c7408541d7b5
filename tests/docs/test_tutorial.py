"""Follows docs/tutorial.md as a reader does, from the page's own blocks."""

import re
import subprocess

import pytest

from tests.running import ENVIRONMENT, EXAMPLES, ROOT

PAGE = (ROOT / "docs" / "tutorial.md").read_text()
# Each block with its language, and the file that the text before it names last, if any.
BLOCKS = re.findall(r"(?:`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)


def gist(output):
    """Its verdict, its decimal numbers and its count of tests. The wording is free to change."""
    return set(re.findall(r"^(?:agree|disagree|inconclusive):|\d+\.\d+|\d+ passed", output, re.M))


def shell(commands, folder):
    return subprocess.run(
        ["bash", "-ec", commands],
        cwd=folder,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=600,
    )


def change_line(path, patch):
    old, new = (line[1:] for line in patch.splitlines())
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.live_r
def test_the_tutorial_gives_the_verdicts_and_numbers_that_it_shows(tmp_path):
    checkout = tmp_path / "checkout"
    checkout.mkdir()
    (checkout / "examples").symlink_to(EXAMPLES)
    (_, _, setting_up), *steps = BLOCKS
    folder = checkout / shell(setting_up + "pwd", checkout).stdout.strip()

    runs = []
    for name, language, text in steps:
        if language == "sh":
            runs.append(shell(text, folder))
        elif language == "text":
            assert set() < gist(text) <= gist(runs[-1].stdout), runs[-1]
        elif language == "diff":
            change_line(folder / name, text)
        else:
            (folder / name).write_text(text)
    # The first attempt disagrees. The mend, the recording, the test and the model pass.
    assert [done.returncode for done in runs] == [1, 0, 0, 0, 0], runs
    assert "n - 1" in runs[0].stdout
