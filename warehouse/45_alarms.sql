CREATE TABLE calibrations (
    run_id VARCHAR,
    budget DOUBLE,
    benign_flows BIGINT,
    spent DOUBLE,
    threshold DOUBLE,
    novelty_share DOUBLE
);
COMMENT ON TABLE calibrations IS 'One row per run with a false-alarm budget: the benign training flows that set its thresholds, the share of them that raise an alert, and the novelty detector''s share of the budget.';

CREATE TABLE novelty_candidates (
    run_id VARCHAR,
    method VARCHAR,
    share DOUBLE,
    lean DOUBLE,
    unseen_recall DOUBLE,
    known_recall DOUBLE,
    chosen BOOLEAN
);
COMMENT ON TABLE novelty_candidates IS 'One row per run and way to share its budget, with leave-one-attack-out recall on training rows. A null method is the classifier alone. These figures made the choice, so they flatter the winner.';

CREATE TABLE operating_points (
    run_id VARCHAR,
    budget DOUBLE,
    deployed BOOLEAN,
    thresholds_from VARCHAR,
    benign_flows BIGINT,
    enough_flows BOOLEAN,
    detection_rate DOUBLE,
    false_alarm_rate DOUBLE,
    false_alarms BIGINT,
    prevalence DOUBLE,
    "precision" DOUBLE,
    alerts_per_million DOUBLE,
    classifier_detection_rate DOUBLE,
    classifier_false_alarm_rate DOUBLE
);
COMMENT ON TABLE operating_points IS 'One row per run and false-alarm budget: the rates on the test rows under thresholds set on benign training flows, and precision and alert volume at the stated attack prevalence. deployed marks the detector''s own rule, whose budget is null if it has none. The classifier_ columns leave the novelty detector out.';

CREATE TABLE unseen_attacks (
    run_id VARCHAR,
    name VARCHAR,
    seen BOOLEAN,
    test_rows BIGINT,
    alerts BIGINT,
    novelty_alerts BIGINT,
    recall DOUBLE
);
COMMENT ON TABLE unseen_attacks IS 'One row per run and attack name of the test rows: whether training had it, and how many of its rows raised any alert. novelty_alerts are those predicted unknown.';

CREATE VIEW seen_and_unseen AS
SELECT run_id, seen, count(*) AS attacks, sum(test_rows)::BIGINT AS test_rows, sum(alerts) / sum(test_rows) AS recall
FROM unseen_attacks
GROUP BY run_id, seen;
COMMENT ON VIEW seen_and_unseen IS 'Per run: recall over the test rows of attacks that training had, and over those of attacks that it lacked.';

CREATE TABLE leave_one_out (
    run_id VARCHAR,
    attack VARCHAR,
    budget DOUBLE,
    test_rows BIGINT,
    novelty_share DOUBLE,
    recall DOUBLE,
    false_alarm_rate DOUBLE,
    distinct_false_alarm_rate DOUBLE,
    classifier_recall DOUBLE,
    classifier_false_alarm_rate DOUBLE
);
COMMENT ON TABLE leave_one_out IS 'One row per run and attack: the figures on its test rows, and on benign ones, of a pipeline run without it. distinct_false_alarm_rate counts a repeated flow once. The classifier_ columns leave the novelty detector out and give the classifier the whole budget.';

CREATE TABLE transfer (
    run_id VARCHAR,
    data VARCHAR,
    rows_read BIGINT,
    test_rows BIGINT,
    accuracy DOUBLE,
    macro_f1 DOUBLE,
    binary_accuracy DOUBLE,
    detection_rate DOUBLE,
    false_alarm_rate DOUBLE,
    roc_auc DOUBLE
);
COMMENT ON TABLE transfer IS 'One row per run and other data set: the unchanged detector''s figures on its test_rows readable labelled rows. accuracy and macro_f1 need the two sets to name their classes alike.';
