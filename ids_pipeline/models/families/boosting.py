"""XGBoost, the default family."""

from ids_pipeline.models.family import Family
from ids_pipeline.models.space import between

BOOSTING: dict[str, Family] = {
    "xgboost": Family(
        "xgboost",
        "raw",
        defaults={
            "rounds": 300,
            "learning_rate": 0.25,
            "max_depth": 7,
            "min_child_weight": 0.3,
            "subsample": 1.0,
            "colsample_bytree": 0.6,
            "reg_lambda": 1.0,
        },
        space={
            "learning_rate": between(0.1, 0.5, log=True),
            "max_depth": between(3, 10),
            "min_child_weight": between(0.05, 10.0, log=True),
            "subsample": between(0.6, 1.0),
            "colsample_bytree": between(0.3, 1.0),
            "reg_lambda": between(0.1, 20.0, log=True),
        },
        accepts=("gamma", "reg_alpha", "max_bin", "max_leaves", "grow_policy", "max_delta_step", "colsample_bynode"),
        libraries=("xgboost",),
    ),
}
