CREATE VIEW results AS
SELECT
    experiment, cell, model, m.* EXCLUDE (run_id), models.features, validation_score, synthetic, kept_by_hand,
    recorded_at, data_hash, seed, run_id
FROM runs JOIN metrics m USING (run_id) JOIN models USING (run_id) JOIN datasets USING (run_id);
COMMENT ON VIEW results IS 'Every evaluated run there has been, with its test figures.';

CREATE VIEW current_runs AS
SELECT experiment, run_id, best FROM publications QUALIFY published_at = max(published_at) OVER (PARTITION BY experiment);
COMMENT ON VIEW current_runs IS 'The runs of each experiment''s current result. The best is chosen by validation score.';

CREATE VIEW cells AS
SELECT results.*, best FROM results JOIN current_runs USING (experiment, run_id) ORDER BY experiment, validation_score DESC;
COMMENT ON VIEW cells IS 'One row per cell of each experiment''s current result.';

CREATE VIEW leaderboard AS
SELECT
    cells.* EXCLUDE (best), champions.version AS champion_version,
    coalesce(champions.run_id = cells.run_id, false) AS is_champion
FROM cells LEFT JOIN champions USING (experiment) WHERE best ORDER BY macro_f1 DESC, experiment;
COMMENT ON VIEW leaderboard IS 'One row per experiment: its current result, and which version is champion.';
