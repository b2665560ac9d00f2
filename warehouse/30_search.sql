CREATE TABLE selected_features (run_id VARCHAR, name VARCHAR, selected BOOLEAN, reason VARCHAR);
COMMENT ON TABLE selected_features IS 'One row per feature that reached selection, with the reason if it was dropped.';

CREATE TABLE selection_trials (
    run_id VARCHAR, search INTEGER, selector VARCHAR, target VARCHAR, number INTEGER, phase VARCHAR, state VARCHAR,
    features VARCHAR[], value DOUBLE, loss DOUBLE, rows_per_class BIGINT, repeated BOOLEAN, winner BOOLEAN,
    seconds DOUBLE, error VARCHAR
);
COMMENT ON TABLE selection_trials IS 'One row per subset that an optimiser proposed (phase explore) or that was a finalist (confirm). Loss = 1 - value + the size penalty.';

CREATE VIEW selection_convergence AS
SELECT run_id, search, selector, target, number,
    min(loss) OVER (PARTITION BY run_id, search ORDER BY number) AS least_loss
FROM selection_trials
WHERE phase = 'explore';
COMMENT ON VIEW selection_convergence IS 'Each optimiser run''s least loss after each proposal: its convergence curve.';

CREATE TABLE screening (
    run_id VARCHAR, rank INTEGER, family VARCHAR, kept BOOLEAN, round INTEGER, sample_rows BIGINT, value DOUBLE,
    accuracy DOUBLE, balanced_accuracy DOUBLE, roc_auc DOUBLE, macro_f1 DOUBLE, seconds DOUBLE, error VARCHAR
);
COMMENT ON TABLE screening IS 'One row per raced family, with its validation figures and seconds in the last round that it finished (0: none). Figures compare within a round.';

CREATE TABLE trials (
    run_id VARCHAR, number INTEGER, state VARCHAR, family VARCHAR, params JSON, value DOUBLE, fold_values DOUBLE[],
    rows_per_class BIGINT, repeated BOOLEAN, winner BOOLEAN, reason VARCHAR, seconds DOUBLE, error VARCHAR
);
COMMENT ON TABLE trials IS 'One row per tuning trial, complete, pruned or failed. The value is the validation metric over the folds that it reached; the winner has the reason.';
