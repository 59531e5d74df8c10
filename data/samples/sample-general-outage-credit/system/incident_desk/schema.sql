CREATE TABLE incidents (
    incident_id TEXT PRIMARY KEY,
    product TEXT NOT NULL,
    region TEXT NOT NULL,
    kind TEXT NOT NULL,
    started_at TEXT NOT NULL,
    ended_at TEXT NOT NULL,
    announced_at TEXT
);
CREATE TABLE updates (
    update_id INTEGER PRIMARY KEY,
    incident_id TEXT NOT NULL REFERENCES incidents,
    written_at TEXT NOT NULL,
    text TEXT NOT NULL
);
