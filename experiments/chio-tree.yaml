# "Fine tuned multi-attack recognizer system of IoT computing environments", doi:10.21203/rs.3.rs-3745498/v1
description: Four classifiers on IoTID20, with all features and with intersected selectors. CHIO tunes the tree.
data:
  files: data/iotid20/IoT Network Intrusion Dataset.csv
  layout: iotid20
balance: none
metric: accuracy
tuner:
  method: chio
  guard: false
  folds: 2
  rows: 5000  # The paper fits on all rows: 1000000.
  space:
    decision-tree: {criterion: [gini, entropy], max_depth: {low: 2, high: 40}}
    svm: {}
    knn: {}
    elm: {}
budget: {trials: 30}
grid:
  target: [binary, category, subcategory]
  model: [decision-tree, svm, knn, elm]
  features:
    all: all
    intersected:
      method: intersection
      targets: all
      of:
        # A negative penalty drops only what does harm. Six small subsets would seldom share a feature.
        - {method: correlation, count: 35}
        - {method: pso, penalty: -0.2, proposals: 160, rows: 1000}
        - {method: gwo, penalty: -0.2, proposals: 160, rows: 1000}
promotion: {holdout: 0}
