CREATE TABLE versions (experiment VARCHAR, version INTEGER, run_id VARCHAR, model VARCHAR, created_at TIMESTAMP);
COMMENT ON TABLE versions IS 'One row per registered detector, with the run that first made it.';

CREATE TABLE version_runs (experiment VARCHAR, version INTEGER, run_id VARCHAR);
COMMENT ON TABLE version_runs IS 'Every run whose detector is this version.';

CREATE TABLE promotions (
    experiment VARCHAR, decided_at TIMESTAMP, action VARCHAR, version INTEGER, previous INTEGER, champion INTEGER,
    reason VARCHAR, comparison VARCHAR
);
COMMENT ON TABLE promotions IS 'One row per decision: a version promoted, rejected or rolled back to, and the champion after it.';

CREATE TABLE promotion_contrasts (
    experiment VARCHAR, decided_at TIMESTAMP, version INTEGER, holdout VARCHAR, measure VARCHAR, rows BIGINT,
    champion DOUBLE, challenger DOUBLE, loss DOUBLE, allowed DOUBLE, worse BOOLEAN
);
COMMENT ON TABLE promotion_contrasts IS 'Champion against challenger: one row per decision, part of the holdout and measure.';

CREATE VIEW champions AS
SELECT experiment, version, coalesce(published.run_id, first_made.run_id) AS run_id
FROM (SELECT experiment, arg_max(champion, decided_at) AS version FROM promotions GROUP BY ALL)
JOIN (SELECT experiment, version, arg_max(run_id, created_at) AS run_id FROM versions GROUP BY ALL) first_made
    USING (experiment, version)
LEFT JOIN (
    SELECT experiment, version, arg_max(run_id, published_at) AS run_id
    FROM version_runs JOIN publications USING (experiment, run_id) GROUP BY ALL
) published USING (experiment, version);
COMMENT ON VIEW champions IS 'One row per experiment: the version that scores, and its latest run.';

CREATE TABLE scored_files (
    experiment VARCHAR, file VARCHAR, sha256 VARCHAR, scored_at TIMESTAMP, version INTEGER, output VARCHAR,
    error VARCHAR, rows BIGINT, alerts BIGINT, unreadable BIGINT, incidents BIGINT, drift VARCHAR
);
COMMENT ON TABLE scored_files IS 'One row per inbox file. `drift` is empty if nothing drifted, and null if the file was not judged.';

CREATE TABLE drift (
    experiment VARCHAR, file VARCHAR, sha256 VARCHAR, measure VARCHAR, feature VARCHAR, value DOUBLE, threshold DOUBLE,
    drifted BOOLEAN
);
COMMENT ON TABLE drift IS 'One row per inbox file and measure: a feature''s psi, a category''s unseen share, or the alert rate''s change.';

CREATE TABLE incident_parts (
    experiment VARCHAR, incident_id VARCHAR, file VARCHAR, sha256 VARCHAR, source VARCHAR, class VARCHAR,
    window_start TIMESTAMP, flows BIGINT, first_seen TIMESTAMP, last_seen TIMESTAMP, attack_probability FLOAT,
    destinations VARCHAR[], drivers VARCHAR[], drivers_of VARCHAR, action VARCHAR
);
COMMENT ON TABLE incident_parts IS 'What each inbox file holds of each incident.';

CREATE VIEW incidents AS
SELECT
    experiment, incident_id, source, class, window_start, sum(flows)::BIGINT AS flows, min(first_seen) AS first_seen,
    max(last_seen) AS last_seen, max(attack_probability) AS attack_probability,
    arg_max(destinations, flows) AS destinations, arg_max(drivers, (flows, file)) AS drivers,
    arg_max(drivers_of, (flows, file)) AS drivers_of, arg_max(action, flows) AS action, list(file ORDER BY file) AS files
FROM incident_parts GROUP BY experiment, incident_id, source, class, window_start;
COMMENT ON VIEW incidents IS 'One row per source, class and time window of the inbox''s alerts, with the features that drove them.';
