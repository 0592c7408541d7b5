"""SAS's transport files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import harness
from harness import HarnessError
from harness.tables.loading import load_table

TABLE = pd.DataFrame({"ID": ["a", "a long one", None] * 4, "P": [0.1, np.nan, -3] * 4})


def transported(table, name="t.xpt", **options):
    pyreadstat.write_xport(table, name, **options)
    return name


@pytest.mark.parametrize("version", [5, 8])
def test_a_blank_text_is_missing_or_empty(version):
    path = transported(TABLE, file_format_version=version)
    for same in (TABLE, TABLE.fillna({"ID": ""})):
        assert harness.diff(path, same).verdict == "agree"
        assert harness.diff(same, path).verdict == "agree"
    for other in (TABLE.fillna({"ID": "b"}), TABLE.fillna({"P": 0}), TABLE[:-1]):
        assert harness.diff(path, other).verdict == "disagree"


@pytest.mark.parametrize(
    ("style", "number", "meant"),
    [
        ("DATE9.", 21945, pd.Timestamp("2020-01-31")),
        ("MMYY7.", -1, pd.Timestamp("1959-12-31")),
        ("E8601DA10.", 3653, pd.Timestamp("1970-01-01")),
        ("DATETIME23.3", 86400.25, pd.Timestamp("1960-01-02 00:00:00.25")),
        ("TIME8.", 3723, pd.Timedelta("01:02:03")),
        ("TIME8.", 3723, "01:02:03"),
    ],
)
def test_dates_and_times_are_known_by_their_formats(style, number, meant):
    table = pd.DataFrame({"Y": [0, 1] * 6, "SEEN": [number, np.nan] * 6})
    path = transported(table, variable_format={"SEEN": style})
    assert harness.diff(path, table.assign(SEEN=[meant, None] * 6)).verdict == "agree"
    later = transported(
        table.assign(SEEN=table["SEEN"] + 1), "later.xpt", variable_format={"SEEN": style}
    )
    assert harness.diff(later, table.assign(SEEN=[meant, None] * 6)).verdict == "disagree"
    with pytest.raises(HarnessError, match="'SEEN' holds dates"):
        load_table(path, "y")


def test_texts_may_be_in_utf_8_or_windows_1252():
    table = pd.DataFrame({"SITE": ["Zürich"], "N": [1.0]})
    content = Path(transported(table)).read_bytes()
    Path("windows.xpt").write_bytes(content.replace("Zürich".encode(), "Zürich ".encode("cp1252")))
    assert {harness.diff(k, table).verdict for k in ("t.xpt", "windows.xpt")} == {"agree"}


def test_each_table_of_a_library_is_a_value():
    study = pd.DataFrame({"Y": [0.0, 1.0] * 6, "ARM": ["a", "bb", "a"] * 4})
    first, second = (
        Path(transported(table, table_name=name, file_format_version=5)).read_bytes()
        for name, table in (("RISKS", TABLE), ("STUDY", study))
    )
    Path("both.xpt").write_bytes(first + second[240:])
    assert harness.diff("both.xpt", {"risks": TABLE, "study": study}).verdict == "agree"
    assert harness.diff("both.xpt", {"risks": TABLE}).unpaired == ["STUDY"]
    assert load_table("both.xpt", "y").features == ("ARMbb",)


def test_what_is_no_whole_sas_file_is_refused():
    content = Path(transported(TABLE)).read_bytes()
    for name, damaged, words in [
        ("cut.xpt", content[:-100], "damaged"),
        ("cport.xpt", b"**COMPRESSED** " * 16, "PROC CPORT"),
        ("t.sas7bdat", content, "damaged"),
    ]:
        Path(name).write_bytes(damaged)
        with pytest.raises(HarnessError, match=words):
            harness.diff(name, TABLE)
