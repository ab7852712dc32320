-- Version 1. docs/patrol.md describes the columns.
CREATE TABLE vehicles (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  plate TEXT,
  plate_key TEXT UNIQUE
);
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  stamp REAL NOT NULL,
  logged REAL NOT NULL,
  vehicle INTEGER NOT NULL REFERENCES vehicles,
  basis TEXT NOT NULL,
  firm INTEGER NOT NULL,
  arrived REAL NOT NULL,
  bay TEXT,
  plate TEXT,
  plate_key TEXT,
  plate_sure INTEGER NOT NULL,
  type TEXT,
  colour TEXT,
  matcher TEXT NOT NULL,
  signatures BLOB NOT NULL,
  paint BLOB NOT NULL,
  oriented INTEGER NOT NULL,
  clear INTEGER NOT NULL,
  reference INTEGER NOT NULL
);
CREATE INDEX sightings_by_vehicle ON sightings (vehicle);
CREATE INDEX sightings_by_stay ON sightings (vehicle, arrived);
CREATE INDEX sightings_by_worn_plate ON sightings (vehicle, plate_key);
CREATE INDEX sightings_by_bay ON sightings (bay);
CREATE INDEX sightings_by_plate ON sightings (plate_key);
CREATE INDEX sightings_by_age ON sightings (logged);
CREATE UNIQUE INDEX reference_sightings ON sightings (vehicle) WHERE reference;
CREATE TABLE pictures (
  sighting INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
  name TEXT NOT NULL,
  jpeg BLOB NOT NULL,
  PRIMARY KEY (sighting, name)
);
CREATE TABLE findings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  firm INTEGER NOT NULL,
  reason TEXT NOT NULL,
  sighting INTEGER NOT NULL REFERENCES sightings ON DELETE CASCADE,
  earlier INTEGER REFERENCES sightings ON DELETE SET NULL
);
CREATE INDEX findings_by_sighting ON findings (sighting);
CREATE INDEX findings_by_earlier ON findings (earlier);
