#!/usr/bin/env bash
# Records recorded.zip afresh from live R:  ./run exec data/reference/record.sh
# It takes about 100 minutes of one core, most of it caret's tuning of ranger.
set -euo pipefail
recording=$(dirname "$0")/recorded.zip
rm -f "$recording"
record() { python -m harness compare --r live --record "$recording" --out results/recording "$@"; }

# R's side is the same under every one of these Python sides. They are not python_impl with shared
# seeds so that the second stage runs, and what a right port will need of R is recorded too.
record --independent-seeds
record --independent-seeds --model ranger --p 5,55 --replicates 20
record --port sklearn --model glmnet --replicates 10
record --model glmnet --p 5,55,455 --replicates 20
record --model glmnet --p 455 --probes 120
record --independent-seeds --quick
record --model ranger,glmnet,gbm --validation caret:optimism_boot
