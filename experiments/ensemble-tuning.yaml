# Kgote, Isong and Mashego (2025), IJCNC 17(4)
description: Three tuners against the defaults, for a forest and XGBoost on CIC-ToN-IoT, with and without SMOTE.
data:
  files: data/cic-ton-iot/CIC-ToN-IoT.csv
  layout: cic-ton-iot
metric: accuracy
budget: {trials: 10}
# budget: {trials: 50}  # The paper's budget for TPE on the binary target.
grid:
  target: [binary, category]
  balance:
    as-is: none
    smote: smote
    # smote: {max_rows: null, max_factor: null}  # The paper balances fully.
  model: [random-forest, xgboost]
  tuner:
    defaults: &tuner
      method: none
      guard: false
      folds: 2  # The paper uses 5,
      rows: 3000  # and all rows.
      space:
        random-forest:
          n_estimators: {low: 10, high: 100, log: true}
          max_depth: [10, 20, null]
          min_samples_split: {low: 2, high: 10}
          min_samples_leaf: {low: 1, high: 4}
        xgboost:
          learning_rate: {low: 0.05, high: 0.4, log: true}
          rounds: {low: 20, high: 100, log: true}
          max_depth: {low: 3, high: 9}
    tpe: {<<: *tuner, method: tpe}
    halving-grid: {<<: *tuner, method: halving-grid, factor: 2}
    random: {<<: *tuner, method: random}
promotion: {holdout: 0}
