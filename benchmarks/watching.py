"""What it costs to watch a script: its time and memory under diff, beside its own.

python -m benchmarks.watching
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.timing import print_table

ROUNDS = 3
_WATCH = """
import sys
from pathlib import Path
from harness.commands.diff import sides
from harness.commands.diff.options import DiffOptions
from harness.commands.diff.request import request_of

if __name__ == "__main__":
    given = (sys.argv[1], {}) if sys.argv[1].endswith(".R") else ({"answer": 1}, sys.argv[1])
    sides.workspaces(*given, request_of(DiffOptions(*given)), None)
"""

SCRIPTS = {
    "a loop of a million passes": (
        """
s <- 0
for (i in 1:1e6) {
  x <- sqrt(i)
  if (x > 10) s <- s + x else s <- s - x
}
answer <- s
""",
        """
s = 0
for i in range(1, 10**6 + 1):
    x = i**0.5
    if x > 10:
        s += x
    else:
        s -= x
answer = s
""",
    ),
    "a function called a million times": (
        """
f <- function(x) { y <- x * 2; z <- y + 1; z }
answer <- sum(vapply(1:1e6, f, 0))
""",
        """
def f(x):
    y = x * 2
    z = y + 1
    return z
answer = sum(map(f, range(10**6)))
""",
    ),
    "a million rows, reassigned twenty times": (
        "d <- as.data.frame(matrix(runif(1e7), 1e6))\n"
        + "d <- d[d$V1 > -1, ]\nd$V2 <- d$V2 + 1\n" * 10
        + "answer <- mean(d$V2)",
        "import numpy as np, pandas as pd\nd = pd.DataFrame(np.random.rand(10**6, 10))\n"
        + "d = d[d[0] > -1]\nd[1] = d[1] + 1\n" * 10
        + "answer = d[1].mean()",
    ),
    "a bootstrap of 500 logistic fits": (
        """
slopes <- numeric(500)
for (b in 1:500) {
  d <- MASS::birthwt[sample(189, replace = TRUE), ]
  fit <- glm(low ~ age + lwt, binomial, d)
  slopes[b] <- coef(fit)[2]
}
answer <- sd(slopes)
""",
        """
import numpy as np, statsmodels.api as sm
data = sm.datasets.spector.load()
slopes = []
for b in range(500):
    rows = np.random.randint(32, size=189)
    fit = sm.Logit(data.endog.iloc[rows], sm.add_constant(data.exog.iloc[rows])).fit(disp=0)
    slopes.append(fit.params.iloc[1])
answer = np.std(slopes)
""",
    ),
}


def measured(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds from start to end; and the peak MB of the largest of its processes."""
    began = time.perf_counter()
    peak = 0
    with psutil.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                sizes = (each.memory_info().rss for each in (run, *run.children(recursive=True)))
                peak = max(peak, *sizes)
            time.sleep(0.03)
    assert run.returncode == 0, command
    return time.perf_counter() - began, peak / 2**20


def best(command: list[str], folder: Path) -> tuple[float, float]:
    return min(measured(command, folder) for _ in range(ROUNDS))


def rows(folder: Path) -> Iterator[list[str]]:
    (folder / "watch.py").write_text(_WATCH)
    for number, (language, program, name) in enumerate(
        (("R", "Rscript", "script.R"), ("Python", sys.executable, "script.py"))
    ):
        for case, texts in {"one assignment": ("answer <- 1", "answer = 1"), **SCRIPTS}.items():
            (folder / name).write_text(texts[number])
            alone, own = best([program, name], folder)
            watched, held = best([sys.executable, "watch.py", name], folder)
            yield [
                language,
                case,
                *(f"{each:.1f}" for each in (alone, watched, 1.2 * alone + 2)),
                f"{held:.0f} / {own:.0f} = {held / own:.1f}",
            ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        columns = ("", "script", "alone, s", "watched, s", "1.2 times alone, plus 2", "peak MB")
        print_table(columns, rows(Path(scratch)))
