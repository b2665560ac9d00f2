# Khan (2024), Communications on Applied Nonlinear Analysis 31(2s)
description: The GA+PSO hybrid selects features of NSL-KDD for a random forest, against other selectors and models.
data:
  files: data/nsl-kdd/KDDTrain+_20Percent.txt  # From the NSL-KDD archive: `fetch` brings only the full files.
  layout: nsl-kdd
  target: category
balance: none
metric: accuracy
tuner: {method: none, rows: 5000, folds: 2}
budget: {trials: 1}
grid:
  features:
    ga-pso: &selector
      method: ga-pso
      proposals: 400
      # classifier: random-forest  # The paper's forest as the judge of each subset, in place of one tree.
    gwo: {<<: *selector, method: gwo}
    bat: {<<: *selector, method: bat}
    firefly: {<<: *selector, method: firefly}
    all: all
  model: [random-forest, svm, knn, logistic]
promotion: {holdout: 0}
