-- Lifecycle's tables, schema version 1. Running this file again changes nothing.
-- Moments are milliseconds since 1970.

CREATE TABLE IF NOT EXISTS lifecycle_schema (version INTEGER NOT NULL);

-- One row for each queue. "tenure" is the fencing token, which grows with each holder of the queue's lock.
-- "running" is 0 after a clean stop.
CREATE TABLE IF NOT EXISTS lifecycle_account (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, tenure BIGINT NOT NULL, running INTEGER NOT NULL);

-- The entries that are not finished yet.
CREATE TABLE IF NOT EXISTS lifecycle_inbox (
    account INTEGER NOT NULL, seq BIGINT NOT NULL, update_id TEXT NOT NULL, lane TEXT,
    attempts INTEGER NOT NULL, received_at BIGINT NOT NULL, payload BLOB NOT NULL,
    PRIMARY KEY (account, seq));
CREATE INDEX IF NOT EXISTS lifecycle_inbox_lane ON lifecycle_inbox (account, lane, seq);

-- The ids of recent entries, by which redeliveries are dropped.
CREATE TABLE IF NOT EXISTS lifecycle_seen (
    account INTEGER NOT NULL, update_id TEXT NOT NULL, seen_at BIGINT NOT NULL,
    PRIMARY KEY (account, update_id)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS lifecycle_seen_age ON lifecycle_seen (account, seen_at);

-- The entries that failed, and can be replayed.
CREATE TABLE IF NOT EXISTS lifecycle_failed (
    account INTEGER NOT NULL, update_id TEXT NOT NULL, lane TEXT, failed_at BIGINT NOT NULL,
    error_type TEXT NOT NULL, error_message TEXT NOT NULL, payload BLOB NOT NULL,
    PRIMARY KEY (account, update_id));
CREATE INDEX IF NOT EXISTS lifecycle_failed_age ON lifecycle_failed (account, failed_at);

-- The sessions of a bot's scenes.
CREATE TABLE IF NOT EXISTS lifecycle_session (
    account_name TEXT NOT NULL, name TEXT NOT NULL, scene TEXT NOT NULL, step TEXT NOT NULL,
    state TEXT NOT NULL, expires_at BIGINT NOT NULL, PRIMARY KEY (account_name, name));
CREATE INDEX IF NOT EXISTS lifecycle_session_age ON lifecycle_session (account_name, expires_at);

-- The values of a bot's plugins, with name and content in UTF-8.
CREATE TABLE IF NOT EXISTS lifecycle_value (
    account_name TEXT NOT NULL, space TEXT NOT NULL, name BLOB NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (account_name, space, name));

INSERT INTO lifecycle_schema SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM lifecycle_schema);
