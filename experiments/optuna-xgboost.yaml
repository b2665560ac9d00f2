# Shaffi (2025), doi:10.21203/rs.3.rs-7538012/v1
description: Nineteen untuned classifiers race on NSL-KDD, and TPE with pruning tunes the best.
data:
  files: data/nsl-kdd/KDDTrain+.txt
  layout: nsl-kdd
  target: binary
balance: none
features: all
metric: accuracy
screening: {keep: 1}
budget: {trials: 30}
# budget: {seconds: 3600}  # The paper states no budget, and fits on all rows: an hour allows that.
grid:
  tuner:
    untuned: none
    tpe: {method: tpe, guard: false}
promotion: {holdout: 0}
