# Asadi, Alborzi and Zandhessami (2024). Needs the `deep` extra.
description: A CNN-GRU-attention network on UNSW-NB15, tuned by Harmony Search, a Gaussian process, and both in turn.
data:
  files: data/unsw-nb15/UNSW_NB15_training-set.csv
  layout: unsw-nb15
  target: binary  # The paper does not say; `category` is the other reading.
balance: none
features: {method: importance, count: 24, components: 12}
metric: accuracy
model:
  family: cnn-gru-attention
  scaling: min-max
  params: {epochs: 5}
  # params: {}  # The paper's budget: 50, 100 or 200 epochs.
budget: {trials: 9}
grid:
  tuner:
    harmony: &tuner {method: harmony, population: 4, rows: 3000, folds: 1, guard: false}
    gp: {<<: *tuner, method: gp}
    harmony-gp: {<<: *tuner, method: harmony-gp}
promotion: {holdout: 0}
