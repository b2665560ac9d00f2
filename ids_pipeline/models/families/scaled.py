"""The families that read scaled inputs."""

from ids_pipeline.models.family import Family
from ids_pipeline.models.space import among, between

_C = between(0.01, 100.0, log=True)
_ALPHA = between(1e-6, 1e-2, log=True)
_NEIGHBOURS = between(1, 30, log=True)
_STOPPING = ("max_iter", "tol")

LINEAR: dict[str, Family] = {
    "logistic": Family("linear", "scaled", {"C": 1.0, "max_iter": 200}, {"C": _C}, _STOPPING, row_cap=1_000_000),
    "sgd": Family(
        "linear",
        "scaled",
        {"loss": "hinge", "alpha": 1e-4, "penalty": "l2"},
        {"loss": among("hinge", "log_loss", "modified_huber"), "alpha": _ALPHA, "penalty": among("l2", "elasticnet")},
        _STOPPING,
    ),
    "linear-svm": Family("linear", "scaled", {"C": 1.0, "tol": 1e-3}, {"C": _C}, _STOPPING, row_cap=100_000),
    "perceptron": Family(
        "linear", "scaled", {"penalty": None, "alpha": 1e-4}, {"penalty": among(None, "l2"), "alpha": _ALPHA}, _STOPPING
    ),
    "passive-aggressive": Family("linear", "scaled", {"C": 1.0}, {"C": between(1e-3, 10.0, log=True)}, _STOPPING),
}

NONLINEAR: dict[str, Family] = {
    "svm": Family(
        "svm",
        "scaled",
        {"C": 10.0, "gamma": "scale"},
        {"C": between(0.3, 300.0, log=True), "gamma": among("scale", 0.003, 0.01, 0.03, 0.1, 0.3)},
        ("kernel", "degree", "tol"),
        row_cap=10_000,
    ),
    "knn": Family(
        "neighbours",
        "scaled",
        {"n_neighbors": 5, "weights": "distance"},
        {"n_neighbors": _NEIGHBOURS, "weights": among("uniform", "distance")},
        row_cap=50_000,
    ),
    "label-spreading": Family(
        "scikit",
        "scaled",
        {"n_neighbors": 7, "alpha": 0.2},
        {"n_neighbors": _NEIGHBOURS, "alpha": between(0.05, 0.9)},
        row_cap=10_000,
    ),
    "label-propagation": Family("scikit", "scaled", {"n_neighbors": 7}, {"n_neighbors": _NEIGHBOURS}, row_cap=10_000),
    "calibrated": Family("scikit", "scaled", {"C": 1.0, "tol": 1e-3}, {"C": _C}, row_cap=50_000),
    "naive-bayes": Family("scikit", "scaled", {"var_smoothing": 1e-3}, {"var_smoothing": between(1e-9, 1.0, log=True)}),
    "qda": Family(
        "qda", "scaled", {"reg_param": 0.01}, {"reg_param": between(1e-4, 0.5, log=True)}, libraries=("numpy",)
    ),
    "elm": Family(
        "elm",
        "scaled",
        {"units": 500, "alpha": 0.01, "activation": "tanh"},
        {
            "units": between(100, 1500, log=True),
            "alpha": between(1e-4, 10.0, log=True),
            "activation": among("tanh", "relu"),
        },
        libraries=("numpy",),
    ),
    "cnn-gru-attention": Family(
        "deep",
        "scaled",
        {"units": 50, "dropout": 0.1, "learning_rate": 1e-2, "epochs": 50, "batch_size": 256},
        {
            "units": among(50, 100, 200),
            "dropout": among(0.1, 0.15, 0.2, 0.25),
            "learning_rate": among(1e-4, 1e-3, 1e-2),
            "epochs": among(50, 100, 200),
            "batch_size": among(256, 512, 1024),
        },
        row_cap=200_000,
        libraries=("torch",),
        extra="deep",
    ),
}
