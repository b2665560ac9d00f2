CREATE TABLE runs (
    run_id VARCHAR, experiment VARCHAR, cell VARCHAR, status VARCHAR, error VARCHAR, recorded_at TIMESTAMP,
    data_hash VARCHAR, seed INTEGER, options JSON, settings JSON, libraries JSON
);
COMMENT ON TABLE runs IS 'One row per result of a cell, done, refused or failed, with all that it traces to. Times are UTC.';

CREATE TABLE publications (experiment VARCHAR, published_at TIMESTAMP, run_id VARCHAR, best BOOLEAN, split VARCHAR);
COMMENT ON TABLE publications IS 'Which runs made up an experiment''s result, each time that it changed.';

CREATE TABLE files (
    run_id VARCHAR, role VARCHAR, file VARCHAR, sha256 VARCHAR, layout VARCHAR, rows BIGINT, rejected_rows BIGINT
);
COMMENT ON TABLE files IS 'One row per input file of a run.';

CREATE TABLE datasets (
    run_id VARCHAR, layout VARCHAR, label VARCHAR, synthetic BOOLEAN, rows_read BIGINT, rows_kept BIGINT,
    rows_rejected BIGINT, features INTEGER, kept_by_hand VARCHAR
);
COMMENT ON TABLE datasets IS 'One row per run: its training files after cleaning. Rows read = kept + rejected.';

CREATE TABLE columns (
    run_id VARCHAR, name VARCHAR, kind VARCHAR, missing BIGINT, invalid BIGINT, minimum DOUBLE, maximum DOUBLE,
    varies BOOLEAN, levels BIGINT, identifier BOOLEAN, absent_from VARCHAR
);
COMMENT ON TABLE columns IS 'One row per feature that cleaning kept: the profile that the gate checked.';

CREATE TABLE dropped_columns (run_id VARCHAR, name VARCHAR, reason VARCHAR);
COMMENT ON TABLE dropped_columns IS 'One row per column that cleaning dropped.';

CREATE TABLE repairs (run_id VARCHAR, kind VARCHAR, count BIGINT);
COMMENT ON TABLE repairs IS 'How often reading mended each kind of fault.';

CREATE TABLE rejected_rows (run_id VARCHAR, file VARCHAR, line BIGINT, reason VARCHAR, detail VARCHAR);
COMMENT ON TABLE rejected_rows IS 'One row per input row that could not be used.';

CREATE TABLE check_results (
    run_id VARCHAR, stage VARCHAR, suite VARCHAR, name VARCHAR, passed BOOLEAN, blocking BOOLEAN, detail VARCHAR
);
COMMENT ON TABLE check_results IS 'One row per expectation of the gate, and per other check of a stage.';

CREATE TABLE class_counts (run_id VARCHAR, side VARCHAR, class VARCHAR, rows BIGINT);
COMMENT ON TABLE class_counts IS 'Rows per side of the split and class.';

CREATE TABLE class_balance (run_id VARCHAR, class VARCHAR, real_rows BIGINT, synthetic_rows BIGINT);
COMMENT ON TABLE class_balance IS 'The final model''s training rows per class, and what SMOTE added.';

CREATE TABLE models (
    run_id VARCHAR, model VARCHAR, features INTEGER, recipe JSON, validation_score DOUBLE, training_rows BIGINT,
    training_seconds DOUBLE, size_bytes BIGINT
);
COMMENT ON TABLE models IS 'One row per fitted model. Training rows are distinct ones, after balancing and any row cap.';

CREATE TABLE predictions (
    run_id VARCHAR, file VARCHAR, line BIGINT, label VARCHAR, name VARCHAR, prediction VARCHAR,
    attack_probability FLOAT, alert BOOLEAN, probabilities FLOAT[]
);
COMMENT ON TABLE predictions IS 'One row per test flow. Probabilities follow the training classes in sorted order.';
