CREATE TABLE metrics (
    run_id VARCHAR,
    accuracy DOUBLE,
    balanced_accuracy DOUBLE,
    "precision" DOUBLE,
    recall DOUBLE,
    specificity DOUBLE,
    macro_f1 DOUBLE,
    weighted_f1 DOUBLE,
    mcc DOUBLE,
    roc_auc DOUBLE,
    pr_auc DOUBLE,
    detection_rate DOUBLE,
    false_alarm_rate DOUBLE,
    alert_precision DOUBLE,
    binary_accuracy DOUBLE,
    test_rows BIGINT,
    training_seconds DOUBLE,
    scoring_seconds DOUBLE,
    size_bytes BIGINT
);
COMMENT ON TABLE metrics IS 'One row per run: its figures on the test rows. Precision, recall and specificity are macro averages; the areas are of attack against benign. An undefined figure is null.';

CREATE TABLE class_metrics (
    run_id VARCHAR,
    class VARCHAR,
    benign BOOLEAN,
    in_training BOOLEAN,
    test_rows BIGINT,
    "precision" DOUBLE,
    recall DOUBLE,
    specificity DOUBLE,
    f1 DOUBLE,
    alert_rate DOUBLE,
    roc_auc DOUBLE,
    pr_auc DOUBLE
);
COMMENT ON TABLE class_metrics IS 'One row per run and class of the test rows: that class against the rest. alert_rate is the share of its rows that raised any alert.';

CREATE TABLE confusion (run_id VARCHAR, label VARCHAR, prediction VARCHAR, "rows" BIGINT);
COMMENT ON TABLE confusion IS 'Test rows by run, true class and predicted class. Pairs with no rows are left out.';
