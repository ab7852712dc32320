-- Tables that a log at version 1 may lack until it is next added to. docs/patrol.md describes the columns.
CREATE TABLE IF NOT EXISTS empty_bays (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  stamp REAL NOT NULL,
  logged REAL NOT NULL,
  bay TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS empty_bays_by_bay ON empty_bays (bay, stamp);
CREATE INDEX IF NOT EXISTS empty_bays_by_age ON empty_bays (logged);
CREATE TABLE IF NOT EXISTS clock (
  boot TEXT NOT NULL,
  booted REAL NOT NULL,
  skipped_from REAL,
  sightings INTEGER NOT NULL,
  empty_bays INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS reports (path BLOB PRIMARY KEY)
