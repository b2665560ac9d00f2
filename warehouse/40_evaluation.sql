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

CREATE TABLE audit_findings (run_id VARCHAR, name VARCHAR, passed BOOLEAN, value DOUBLE, threshold DOUBLE, detail VARCHAR);
COMMENT ON TABLE audit_findings IS 'One row per run and audit of its data: the measured value, the threshold at which it warns, and a plain sentence.';

CREATE TABLE feature_signals (run_id VARCHAR, feature VARCHAR, lone_score DOUBLE, shift DOUBLE);
COMMENT ON TABLE feature_signals IS 'One row per run and feature: the balanced accuracy, attack or not, that it reaches alone on training rows, and the gap between its training and test distributions, from 0 to 1.';

CREATE TABLE inflated_scores (
    run_id VARCHAR,
    protocol VARCHAR,
    inflated BOOLEAN,
    accuracy DOUBLE,
    macro_f1 DOUBLE,
    binary_accuracy DOUBLE,
    detection_rate DOUBLE,
    false_alarm_rate DOUBLE,
    test_rows BIGINT,
    builds_on VARCHAR,
    accuracy_gain DOUBLE,
    macro_f1_gain DOUBLE,
    detail VARCHAR
);
COMMENT ON TABLE inflated_scores IS 'Not results. One row per run and protocol: the honest score, then the score with each common shortcut. Gains are over the protocol in builds_on; figures are null where a shortcut does not apply.';

CREATE TABLE comparisons (
    run_id VARCHAR,
    target VARCHAR,
    rank INTEGER,
    arm VARCHAR,
    baseline BOOLEAN,
    seeds INTEGER,
    metric VARCHAR,
    validation_score DOUBLE,
    test_score DOUBLE,
    low DOUBLE,
    high DOUBLE,
    accuracy DOUBLE,
    macro_f1 DOUBLE,
    detection_rate DOUBLE,
    false_alarm_rate DOUBLE,
    training_seconds DOUBLE,
    scoring_seconds DOUBLE,
    features DOUBLE,
    stability DOUBLE
);
COMMENT ON TABLE comparisons IS 'One row per target and combination of options of a grid, under its best cell''s run_id: means over the seeds, ranked by validation score, with the 95% interval of the test score.';

CREATE TABLE paired_tests (
    run_id VARCHAR,
    target VARCHAR,
    arm VARCHAR,
    against VARCHAR,
    seeds INTEGER,
    difference DOUBLE,
    low DOUBLE,
    high DOUBLE,
    p_value DOUBLE,
    adjusted_p_value DOUBLE,
    verdict VARCHAR
);
COMMENT ON TABLE paired_tests IS 'One row per pair of a grid''s arms that was tested on the same test rows. The verdict, after Holm''s correction, is better, worse or noise.';

CREATE TABLE convergence (run_id VARCHAR, target VARCHAR, arm VARCHAR, stage VARCHAR, search VARCHAR, step INTEGER, best DOUBLE);
COMMENT ON TABLE convergence IS 'For each arm of a grid and each of its searches, in selection or tuning: the best validation score after each step, averaged over the seeds.';
