#!/usr/bin/env bash
# Tops up recorded.zip from live R:  ./run exec data/reference/record.sh [probes] [OPTIONS]
# To record it afresh, delete it first. That takes about 110 minutes of one core, most of it caret's
# tuning of ranger. `probes` ends after the probes, which are the same for every curve.
set -euo pipefail
only_probes=false
if [[ ${1:-} == probes ]]; then
  only_probes=true
  shift
fi
options=(--r live --record "$(dirname "$0")/recorded.zip" --top-up --out results/recording "$@")
record() { python -m harness compare "${options[@]}" "$@"; }

# R's side is the same under every one of these Python sides. They are not python_impl with shared
# seeds so that the second stage runs, and what a right port will need of R is recorded too.
record --independent-seeds --p 5
record --independent-seeds --quick
record --model glmnet --p 455 --probes 120
record --model gbm --p 5 --validation caret:optimism_boot
if $only_probes; then exit; fi

record --independent-seeds
record --independent-seeds --model ranger --p 5,55 --replicates 20
record --port sklearn --model glmnet --replicates 10
record --model glmnet --p 5,55,455 --replicates 20
record --model ranger,glmnet,gbm --validation caret:optimism_boot
