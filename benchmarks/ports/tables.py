"""Real tables, read at run time from R's packages and from scikit-learn."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd
from sklearn.datasets import load_breast_cancer

from harness.sides.r_version import WITHOUT_PROFILES

R_FOLDER = Path(__file__).parent / "r"

COMPLETE_TABLES = (
    "pima",
    "birthwt",
    "biopsy",
    "melanoma",
    "pbc",
    "kyphosis",
    "lung",
    "veteran",
    "breast_cancer",
)
TABLES = (*COMPLETE_TABLES, "pbc_missing")


def real_table(name: str) -> pd.DataFrame:
    """Features as floats or Categoricals with sorted levels, and the outcome, 0 or 1, in "y"."""
    if name not in TABLES:
        raise ValueError(f"There is no table {name!r}; choose from {', '.join(TABLES)}.")
    table = _breast_cancer() if name == "breast_cancer" else _from_r()[name]
    numbers = table.select_dtypes("number").columns
    types = {column: "float64" if column in numbers else "category" for column in table}
    return table.astype(types | {"y": "int64"})


def model_matrix(features: pd.DataFrame) -> pd.DataFrame:
    """R's ``model.matrix`` without its intercept: the same columns, names and order."""
    columns = {}
    for name, column in features.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            for level in column.cat.categories[1:]:
                columns[f"{name}{level}"] = column == level
        else:
            columns[name] = column
    return pd.DataFrame(columns).astype("float64")


@cache
def _from_r() -> dict[str, pd.DataFrame]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["Rscript", *WITHOUT_PROFILES, str(R_FOLDER / "write_tables.R"), folder], check=True
        )
        return {path.stem: pd.read_csv(path) for path in Path(folder).glob("*.csv")}


@cache
def _breast_cancer() -> pd.DataFrame:
    """Malignant is positive."""
    data = load_breast_cancer()
    names = [name.replace(" ", "_") for name in data.feature_names]
    return pd.DataFrame(data.data, columns=names).assign(y=1 - data.target)
