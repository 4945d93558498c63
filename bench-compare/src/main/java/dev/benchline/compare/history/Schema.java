package dev.benchline.compare.history;

import com.google.common.collect.ImmutableList;

/** The tables, and the views that users query. */
final class Schema {
  /** Entry i takes the schema from version i to i + 1. Add to the end; never change an entry. */
  static final ImmutableList<String> MIGRATIONS =
      ImmutableList.of(
          """
          CREATE TABLE stored_runs (
            number INTEGER NOT NULL, id TEXT NOT NULL, tool TEXT NOT NULL, started TIMESTAMP NOT NULL,
            interrupted BOOLEAN NOT NULL, revision TEXT NOT NULL, branch TEXT NOT NULL,
            dirty BOOLEAN NOT NULL, machine TEXT NOT NULL, os TEXT NOT NULL, compilers TEXT NOT NULL,
            timings INTEGER, failures INTEGER);
          CREATE TABLE stored_series (
            number INTEGER NOT NULL, benchmark TEXT NOT NULL, dataset TEXT NOT NULL,
            backend TEXT NOT NULL, variant TEXT NOT NULL, metric TEXT NOT NULL, machine TEXT NOT NULL,
            unit TEXT NOT NULL, lower_is_better BOOLEAN NOT NULL);
          CREATE TABLE stored_points (
            run INTEGER NOT NULL, series INTEGER NOT NULL, status TEXT NOT NULL, message TEXT,
            workload TEXT, median DOUBLE, best DOUBLE, anchor TEXT, anchor_ratio DOUBLE,
            samples DOUBLE[] NOT NULL);
          CREATE VIEW runs AS SELECT * EXCLUDE (number) FROM stored_runs;
          CREATE VIEW measurements AS
            SELECT r.id AS run, r.started, r.revision, r.branch, r.dirty, s.* EXCLUDE (number),
              p.* EXCLUDE (run, series)
            FROM stored_points p
            JOIN stored_runs r ON r.number = p.run
            JOIN stored_series s ON s.number = p.series;
          CREATE VIEW samples AS
            SELECT run, revision, benchmark, dataset, backend, variant, metric, machine, unit,
              generate_subscripts(samples, 1) AS position, unnest(samples) AS value
            FROM measurements;
          """,
          """
          ALTER TABLE stored_series ADD COLUMN exact BOOLEAN;
          UPDATE stored_series SET exact = unit IN ('bytes', 'count');
          CREATE OR REPLACE VIEW measurements AS
            SELECT r.id AS run, r.started, r.revision, r.branch, r.dirty, s.* EXCLUDE (number, exact), p.* EXCLUDE (run, series), s.exact
            FROM stored_points p JOIN stored_runs r ON r.number = p.run JOIN stored_series s ON s.number = p.series;
          """,
          """
          ALTER TABLE stored_points ADD COLUMN clock TEXT;
          ALTER TABLE stored_points ADD COLUMN directed BOOLEAN;
          ALTER TABLE stored_points ADD COLUMN variables TEXT;
          UPDATE stored_points SET clock = 'device', workload = substr(workload, 8) WHERE starts_with(workload, 'device:');
          UPDATE stored_points SET directed = false, workload = NULL WHERE workload = 'undirected';
          CREATE OR REPLACE VIEW measurements AS
            SELECT r.id AS run, r.started, r.revision, r.branch, r.dirty, s.* EXCLUDE (number, exact),
              p.* EXCLUDE (run, series, clock, directed, variables), s.exact,
              coalesce(p.clock, 'host') AS clock, coalesce(p.directed, true) AS directed, p.variables
            FROM stored_points p JOIN stored_runs r ON r.number = p.run JOIN stored_series s ON s.number = p.series;
          """);

  private Schema() {}
}
