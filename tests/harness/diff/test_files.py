"""Saved files as sides."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness import HarnessError
from tests.diffing import cause, entry, written

TABLE = pd.DataFrame(
    {
        "patient": ["007", "010", "é 3"],
        "risk": [1 / 3, np.nan, 1234.5],
        "died": [True, False, True],
        "seen": pd.to_datetime(["2020-01-31", None, "1969-12-01"]),
        "arm": ["a, b", "c", None],
    }
)
SAVING = """
d <- data.frame(patient = c("007", "010", "é 3"), risk = c(1 / 3, NA, 1234.5),
                died = c(TRUE, FALSE, TRUE), seen = as.Date(c("2020-01-31", NA, "1969-12-01")),
                arm = factor(c("a, b", "c", NA)))
write.csv(d, "named.csv"); write.csv(d, "plain.csv", row.names = FALSE, na = "")
write.csv2(d, "commas.csv"); write.table(d, "spaces.txt"); write.table(d, "tabs.tsv", sep = "\\t")
write.csv(d, "latin.csv", fileEncoding = "latin1"); write.csv(d, gzfile("packed.csv.gz"))
saveRDS(d, "d.rds"); save(d, file = "d.RData")
write.csv(d$risk, "v.csv"); write.csv(d["risk"], "v_plain.csv", row.names = FALSE)
write.csv2(d["risk"], "v_commas.csv", row.names = FALSE); write.table(d["risk"], "v.txt")
write.csv(d[c(1, 3, 2), ]["risk"], "v_rows.csv"); saveRDS(d$risk, "v.rds")
saveRDS(list(risk = d$risk, n = 3), "list.rds")
fit <- lm(dist ~ speed, cars); saveRDS(fit, "fit.rds"); save(fit, d, file = "both.RData")
"""


@pytest.fixture(scope="module")
def saved(r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    harness.diff(written("save.R", f'setwd("{folder}")\n{SAVING}', folder), {})
    return folder


def pythons_files(table):
    table.to_csv("indexed.csv")
    table.to_csv("plain.csv", index=False)
    table.to_csv("windows.csv", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    table.to_parquet("table.parquet")
    table.to_excel("table.xlsx", index=False)
    return ["indexed.csv", "plain.csv", "windows.csv", "table.parquet", "table.xlsx"]


@pytest.mark.parametrize(
    "name",
    [
        "named.csv",
        "plain.csv",
        "commas.csv",
        "spaces.txt",
        "tabs.tsv",
        "latin.csv",
        "packed.csv.gz",
        "d.rds",
        "d.RData",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(saved, name):
    for other in [*pythons_files(TABLE), TABLE, {"table": TABLE}]:
        assert harness.diff(saved / name, other).verdict == "agree", other
    changes = {"patient": ["7", "010", "é 3"], "risk": [1 / 3, 0, 1234.5], "died": True}
    changes |= {"seen": TABLE["seen"] + pd.Timedelta("1D"), "arm": ["a, b", "C", None]}
    for column, values in changes.items():
        for other in pythons_files(TABLE.assign(**{column: values}))[1::2]:
            result = harness.diff(saved / name, other)
            assert repr(column) in entry(result)["difference"]["worst"]["where"]


@pytest.mark.parametrize("name", ["v.csv", "v_plain.csv", "v_commas.csv", "v.txt", "v.rds"])
def test_a_lone_value_pairs_with_the_other_sides(saved, name):
    risk = TABLE["risk"].to_numpy()
    np.savez("lone.npz", anything=risk)
    np.save("lone.npy", risk)
    pd.Series(risk).to_csv("indexed.csv")
    pd.Series(risk).to_csv("plain.csv", index=False)
    for other in ("lone.npz", "lone.npy", "indexed.csv", "plain.csv", {"p": risk}):
        assert harness.diff(saved / name, other).verdict == "agree", other
    assert harness.diff(saved / name, {"p": risk[::-1]}).verdict == "disagree"
    assert harness.diff(saved / name, {"p": risk, "q": risk}).verdict == "inconclusive"


def test_a_list_or_a_table_pairs_with_its_parts_by_name(saved):
    np.savez("parts.npz", risk=TABLE["risk"], n=3)
    assert harness.diff(saved / "list.rds", "parts.npz").verdict == "agree"
    assert harness.diff(saved / "list.rds", {"risk": TABLE["risk"]}).unpaired == ["n"]
    columns = {name: column[::-1] for name, column in TABLE.items()}
    assert harness.diff(saved / "d.rds", columns, key="patient").verdict == "agree"


def test_a_fitted_model_is_read_through_live_r(saved, monkeypatch):
    from sklearn.linear_model import LinearRegression

    fit = LinearRegression().fit([[0], [1]], [-17.579094890511, -17.579094890511 + 3.932408759124])
    assert harness.diff(saved / "fit.rds", {"model": fit}).verdict == "agree"
    assert harness.diff(saved / "both.RData", {"fit": fit, "d": TABLE}).verdict == "agree"
    assert harness.diff(saved / "fit.rds", {"df": 48}, pair="df.residual=df").verdict == "agree"
    monkeypatch.setenv("R_HOME", "nowhere")
    with pytest.raises(HarnessError, match="only live R can read"):
        harness.diff(saved / "fit.rds", {"model": fit})
    assert harness.diff(saved / "both.RData", {"fit": fit, "d": TABLE}).unpaired == ["fit"]


def test_rows_pair_by_key():
    r = written("r.csv", "patient,visit,p\n1,1,0.1\n1,2,0.2\n2,1,0.3\n")
    table = pd.read_csv(r)
    assert cause(harness.diff(r, table[::-1])) == "rows in another order"
    assert harness.diff(r, table[::-1], key="patient,visit").verdict == "agree"
    assert (
        harness.diff(
            r, table.set_index(["visit", "patient"])[::-1], key=["patient", "visit"]
        ).verdict
        == "agree"
    )
    renamed = table[::-1].set_axis(["id", "visit", "risk"], axis=1)
    assert (
        harness.diff(r, renamed, key="patient,visit", pair="patient=id,p=risk").verdict == "agree"
    )
    for python, words in [
        (table[1:], "Python lacks 1 row of R's: 1/1"),
        (pd.concat([table, table[:1]]), "Only Python has more than one row for 1/1"),
        (table.assign(visit=[1, 2, 3]), "R lacks 1 row of Python's: 2/3"),
    ]:
        assert words in repr(harness.diff(r, python, key="patient,visit"))
    with pytest.raises(HarnessError, match="does not tell the rows apart: 1 comes 2 times"):
        harness.diff(r, table, key="patient")
    with pytest.raises(HarnessError, match="--key name: no pair of tables"):
        harness.diff(r, table, key="name")


def test_only_and_ignore_take_a_lone_tables_columns():
    r = written("r.csv", "id,p,note\n1,0.1,a\n2,0.2,b\n")
    python = written("python.csv", "id,p,note,run time\n2,0.2,x,5\n1,0.1,y,6\n")
    assert harness.diff(r, python, key="id", ignore="note,run time").verdict == "agree"
    assert harness.diff(r, python, key="id", only="p").verdict == "agree"
    assert harness.diff(r, python, key="id", ignore="note").verdict == "disagree"
    with pytest.raises(HarnessError, match="Did you mean 'note'"):
        harness.diff(r, python, ignore="notes")


@pytest.mark.parametrize(
    "text",
    [
        "id,p\n1,0.5\n2,NA\n\n\n",
        "id,p,\n1,0.5,\n2,,\n,,\n,,\n",
        "id, p\n1, 0.5\n2, NA\n",
        "id,p\n1, 0.5 \n2,NaN",
        '"id","p"\n"1","0.5"\n"2","NA"\n',
        "id   p\n 1 0.5\n 2  NA\n",
        "id;p\r1;0,5\r2;\r",
        "Predictions of May\n\nid,p\n1,0.5\n2,NA\n",
    ],
)
def test_a_file_as_people_save_it(text):
    Path("r.csv").write_bytes(text.encode())
    assert harness.diff("r.csv", {"id": [1, 2], "p": [0.5, None]}).verdict == "agree"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("model.pkl", pickle.dumps([1]), "pickle"),
        ("model.bin", pickle.dumps([1]), "pickle"),
        ("model.joblib.gz", gzip.compress(pickle.dumps([1]), mtime=0), "pickle"),
        ("empty.csv", b"\n", "empty"),
        ("broken.parquet", b"PAR1", "damaged"),
        ("broken.rds", b"X\n\0\0", "damaged"),
        ("ragged.csv", b"a,b\n1,2\n1,2,3,4\n1,2\n", "4 cells"),
        ("unclear.tsv", b"a\tb\n1,250\t2\n2,500\t3\n", "--decimal"),
        ("bare.csv", b"0.123456,0.23456\n0.5,0.25\n", "header"),
        ("analysis.ipynb", b"{}", "notebook"),
        ("analysis.R", b"x <- 1", "R's side comes first"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, content, words):
    Path(name).write_bytes(content)
    with pytest.raises(HarnessError, match=words):
        harness.diff({"x": 1}, name)


def test_dates_and_accents_as_other_programs_write_them():
    python = {"seen": pd.to_datetime(["2020-01-02", "2020-01-31"]), "site": ["Zürich", "Bern"]}
    for first, second in [("02.01.2020", "31.01.2020"), ("01/02/2020", "01/31/2020")]:
        r = written("r.csv", f"seen,site\n{first},Zu\N{COMBINING DIAERESIS}rich\n{second},Bern\n")
        assert harness.diff(r, python).verdict == "agree"
    r = written("r.csv", "seen,site\n01/02/2020,Zürich\n01/02/2020,Bern\n")
    assert "R has 2 texts and Python 2 dates" in repr(harness.diff(r, python))


def test_an_npz_is_never_unpickled():
    np.savez("objects.npz", names=np.array(["a", None], object))
    with pytest.raises(HarnessError, match="'names' is a pickle"):
        harness.diff({"names": 1}, "objects.npz")


def test_two_tables_with_no_rows_show_nothing():
    assert (
        harness.diff(written("a.csv", "a,b\n"), written("b.csv", "a,b\n")).verdict == "inconclusive"
    )


def test_what_would_be_misread_is_refused():
    written("bare.csv", "0.5\n0.25\n")
    values = {"b": [1.5, 1.5]}
    for r, python, options, message in [
        ("bare.csv", "./bare.csv", {}, "the same file"),
        ("bare.csv", [0.5, 0.25], {}, "with a header"),
        (values, {"slope": 1.5}, {"pair": "b[-1]=slope"}, "1 or more"),
        (values, values, {"ignore": "b[1]"}, "can be left out"),
        (values, values, {"only": 5}, "Unknown R value"),
    ]:
        with pytest.raises(HarnessError, match=message):
            harness.diff(r, python, **options)
