"""Pickles every public class, and notes what each then gave.

second-release/ is what this wrote with commit b8063cd on the path:
python second_release.py second-release
"""

import gzip
import json
import pickle
import sys
import warnings
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.metrics import make_scorer
from sklearn.pipeline import make_pipeline

import python_impl as ours

K = np.arange(70)
NUMBERS = pd.DataFrame({"a": K * 37 % 23 / 7, "b": K * K % 17 - 8.5, "c": K * 11 % 29 / 3})
FRAME = NUMBERS.assign(
    flag=K % 3 == 0,
    text=np.array(["u", "v", "w"])[K * K % 7 % 3],
    grade=pd.Categorical.from_codes(K % 4, ["low", "mid", "high", "top"], ordered=True),
    **{"ethnic group": pd.Categorical.from_codes(K * 3 % 5 % 3, ["z", "x", "y"])},
)
GAPS = NUMBERS.mask(np.arange(210).reshape(70, 3) % 19 == 0)
TABLES = {"numbers": NUMBERS, "frame": FRAME, "gaps": GAPS, "matrix": NUMBERS.to_numpy()}
Y = pd.Categorical.from_codes((NUMBERS["a"] + K % 5 / 2 > 2.6) * 1, ["well", "ill"])[:50]
METHODS = "rf ranger gbm rpart glm glmnet knn svmLinear2 svmLinear svmRadial"


def estimators():
    """{name: (estimator, table)}"""
    folds = ours.TrainControl("cv", 2, class_probs=True)
    settings = {
        "rf": {"ntree": 3},
        "ranger": {"num_trees": 3},
        "rpart": {"minsplit": 5},
    }
    grids = {
        "gbm": {"n.trees": [2, 4], "interaction.depth": 2, "shrinkage": 0.1, "n.minobsinnode": 2}
    }
    tuned = {
        f"train {name}": (
            ours.Train(name, folds, grids.get(name), 2, settings.get(name), 1, metric="ROC"),
            "frame" if name in ("rf", "ranger", "gbm", "rpart", "glm") else "numbers",
        )
        for name in METHODS.split()
    }
    steps = ["nzv", "knnImpute", "pca"]
    balanced = ours.TrainControl("optimism_boot", 2, sampling="down")
    return tuned | {
        "train steps": (ours.Train("glm", balanced, pre_process=steps, random_state=1), "gaps"),
        "train Sens": (ours.Train("glm", random_state=1, metric="Sens"), "matrix"),
        "Glm": (ours.Glm(), "frame"),
        "Stepwise": (ours.Stepwise(), "frame"),
        "Glmnet": (ours.Glmnet(0.5, nlambda=10), "matrix"),
        "CvGlmnet": (ours.CvGlmnet(nfolds=3, nlambda=10, random_state=1), "numbers"),
        "Gbm": (ours.Gbm(5, 2, 2, random_state=1), "frame"),
        "Knn": (ours.Knn(4, ours.RRandom(2)), "frame"),
        "RandomForest": (ours.RandomForest(4, importance=True, random_state=1), "frame"),
        "Ranger": (ours.Ranger(4, splitrule="extratrees", random_state=1), "frame"),
        "Ranger votes": (ours.Ranger(4, probability=False, random_state=ours.RRandom(1)), "frame"),
        "Rpart": (ours.Rpart(minsplit=5, random_state=1), "gaps"),
        "SklearnForest": (ours.SklearnForest(3, random_state=1), "matrix"),
        "Svm": (ours.Svm(probability=True, random_state=1), "frame"),
        "pipeline": (make_pipeline(ours.PreProcess(["medianImpute", "range"]), ours.Glm()), "gaps"),
    }


def results():
    score = NUMBERS["a"][:50] / 4
    curve = ours.roc(Y, score)
    stream = ours.RRandom(3)
    stream.runif(5)
    return {
        "Roc": curve,
        "interval": ours.ci_auc(curve),
        "test": ours.roc_test(curve, ours.roc(Y, NUMBERS["b"][:50], quiet=True)),
        "confusion": ours.confusion_matrix(Y[::-1], Y),
        "evalm": ours.evalm(Y, score, positive="ill"),
        "validation": ours.validate(ours.Glm(), NUMBERS[:50], Y, resamples=3, random_state=1),
        "stream": stream,
        "scorer": make_scorer(ours.auc),
    }


def given_by_model(model, table):
    new = TABLES[table][50:]
    given = {"predict": model.predict(new).tolist()}
    if hasattr(model, "predict_proba"):
        given["predict_proba"] = model.predict_proba(new).tolist()
    for name in ("results", "resample", "pred"):
        if hasattr(model, name):
            given[name] = getattr(model, name).to_csv(float_format="%.10g")
    return given


def given_by_results(found):
    return {
        "Roc": [found["Roc"].auc, *found["Roc"].sensitivities],
        "interval": [found["interval"].low, found["interval"].high],
        "test": [found["test"].p_value],
        "confusion": found["confusion"].overall.tolist(),
        "evalm": found["evalm"].optres["score"].tolist(),
        "validation": [found["validation"].optimism, *found["validation"].values],
        "stream": found["stream"].runif(3).tolist(),
    }


def write(folder):
    warnings.simplefilter("ignore")
    models = {
        name: (each.fit(TABLES[table][:50], Y), table)
        for name, (each, table) in estimators().items()
    }
    saved = {"models": models, "results": results()}
    folder.mkdir(exist_ok=True)
    (folder / "all.pkl.gz").write_bytes(gzip.compress(pickle.dumps(saved), mtime=0))
    joblib.dump(saved, folder / "all.joblib", compress=9)
    given = {
        "models": {name: given_by_model(*each) for name, each in models.items()},
        "results": given_by_results(saved["results"]),
    }
    (folder / "given.json.gz").write_bytes(gzip.compress(json.dumps(given).encode(), mtime=0))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
