#!/usr/bin/env bash
# Tops up quick.zip from live R:  ./run exec data/reference/record-quick.sh [OPTIONS]
# To record it afresh, delete it first.
set -euo pipefail
python -m harness compare --r live --record "$(dirname "$0")/quick.zip" --top-up \
  --out results/recording --model cv.glmnet,randomForest,svm,rpart,knn --quick "$@"
