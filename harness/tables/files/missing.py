"""The texts that stand for a missing value. Which count depends on what else a cell could be."""

# Among the levels of a factor, where "missing", "Nan" or "?" may well be a level.
MISSING_LEVELS = frozenset({"", "NA", "NaN", "<NA>", "#N/A"})
# All that R, pandas and spreadsheets write for one.
WRITTEN_MISSING = MISSING_LEVELS | {"nan", "NaT"}

# The next are in lower case, and match any case. The codes are those of patients.
MISSING_CODES = frozenset(map(str.casefold, MISSING_LEVELS)) | {"n/a", "null"}
_TYPED = {"missing", ".", "?", "-"}
_SPREADSHEET_ERRORS = {"#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"}
ANY_MISSING = MISSING_CODES.union(map(str.casefold, WRITTEN_MISSING), _TYPED, _SPREADSHEET_ERRORS)
