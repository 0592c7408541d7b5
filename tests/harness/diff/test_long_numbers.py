"""Whole numbers keep every digit, and R's texts of numbers their spelling."""

import json
import subprocess
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from harness.values.forms import Kind
from harness.values.reading.saved_values import read_saved

CODES = [-4611686018427387905, None, 7, 2**53 + 1]
TEXTS = [None if code is None else str(code) for code in CODES]


def value(name):
    (variable,) = read_saved(Path(name), None).variables.values()
    return variable.value


def text_file(spell):
    lines = [f"{'NA' if code is None else spell(code)};1" for code in CODES]
    return lambda name: Path(name).write_text("\n".join(["code;n", *lines]))


def parquet_file(codes, kind):
    return lambda name: parquet.write_table(pa.table({"code": pa.array(codes, kind)}), name)


WRITERS = {
    "plain.csv": text_file(str),
    "signed.csv": text_file(" {:+}".format),
    "grouped.csv": text_file("{:,}".format),
    "pointed.csv": text_file("{}.0".format),
    "book.xlsx": pd.DataFrame({"code": TEXTS, "n": 1}).to_excel,
    "int64.parquet": parquet_file(CODES, pa.int64()),
    "decimal.parquet": parquet_file([k and Decimal(k) for k in CODES], pa.decimal128(38)),
    "records.json": lambda name: Path(name).write_text(json.dumps([{"code": k} for k in CODES])),
}


@pytest.mark.parametrize("name", WRITERS)
def test_long_codes_beside_a_missing_one_keep_their_digits(name):
    WRITERS[name](name)
    readings = value(name).columns["code"].readings
    assert list(readings)[:2] == [Kind.TEXT, Kind.NUMBER]
    assert readings[Kind.TEXT].to_pylist() == TEXTS
    assert readings[Kind.NUMBER][2:].tolist() == [7, 2**53]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ("123456789012345678901234567890 1e+05", Kind.TEXT),
        ("2432902008176640000 1.12400072777761e+21", Kind.NUMBER),
        ("9007199254740993 0.5", Kind.NUMBER),
        ("9007199254740993 Inf", Kind.NUMBER),
        ("1234567890123456 1", Kind.NUMBER),
    ],
)
def test_only_long_whole_numbers_that_are_spelt_out_are_codes(cells, kind):
    Path("r.csv").write_text("\n".join(["x", *cells.split()]))
    assert value("r.csv").columns["x"].kind is kind


SPELLING = """
set.seed(1)
x <- c(signif(rnorm(2000), 1:14) * 10^sample(-20:20, 2000, TRUE), 10^(-22:22), 2^(1:70), 1 / 3,
       0.1 + 0.2, 1e5 + 1e-10, 10^(1:17) - 1, -0, NA, NaN, Inf, -Inf, 1e-300)
spelt <- list(whole = as.character(c(100000L, NA, -2000000000L)), run = as.character(99999:100001))
for (scipen in c(0, 4, -2)) {
  options(scipen = scipen)
  spelt[[paste("scipen", scipen)]] <- as.character(x + 0)
}
saveRDS(spelt, "deferred.rds", compress = FALSE)
spelt <- lapply(spelt, function(texts) c(texts, "")[seq_along(texts)])
saveRDS(spelt, "spelt.rds", compress = FALSE)
"""


@pytest.mark.live_r
def test_numbers_that_r_has_yet_to_spell_are_spelt_as_r_does(r):
    subprocess.run(["Rscript", "-"], input=SPELLING, text=True, check=True)
    assert Path("deferred.rds").read_bytes().count(b"deferred_string") == 1
    assert b"deferred_string" not in Path("spelt.rds").read_bytes()
    ours, rs = (
        {name: each.readings[Kind.TEXT].to_pylist() for name, each in value(k).entries.items()}
        for k in ("deferred.rds", "spelt.rds")
    )
    assert ours["whole"] == ["100000", None, "-2000000000"]
    assert ours == rs
