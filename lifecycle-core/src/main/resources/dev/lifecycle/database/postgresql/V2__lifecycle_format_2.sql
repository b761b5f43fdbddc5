-- From schema version 1 to 2. Running this file again changes nothing.
-- It only adds, so a process that has version 1 open can go on until it is stopped.
-- From this version on, a text that the database cannot hold is stored in an escaped form.

-- Each migration is recorded once, whether Lifecycle or a migration tool runs it.
CREATE UNIQUE INDEX IF NOT EXISTS lifecycle_schema_version ON lifecycle_schema (version);

-- Entries on their way into a queue, which any transaction can write. The holder of the queue's lock moves them to
-- lifecycle_inbox when they are due. A "due_at" of 0 means at once. An entry with a name can be replaced or removed.
CREATE TABLE IF NOT EXISTS lifecycle_staged (
    id BIGINT GENERATED ALWAYS AS IDENTITY, due_at BIGINT NOT NULL, priority INTEGER NOT NULL, attempts INTEGER NOT NULL,
    queue TEXT NOT NULL, entry_id TEXT NOT NULL, lane TEXT, name TEXT, payload BYTEA NOT NULL,
    PRIMARY KEY (queue, priority, due_at, id));
CREATE INDEX IF NOT EXISTS lifecycle_staged_bulk_lane ON lifecycle_staged (queue, priority, lane) WHERE priority = 1;
CREATE UNIQUE INDEX IF NOT EXISTS lifecycle_staged_name ON lifecycle_staged (queue, name) WHERE name IS NOT NULL;

-- Of a failed entry: the handler in which it failed, and its position, which orders those that failed at one moment.
ALTER TABLE lifecycle_failed ADD COLUMN IF NOT EXISTS handler TEXT, ADD COLUMN IF NOT EXISTS seq BIGINT;

-- The queues that may hold events for a handler, by the handler's id. They outlast a change of the handler's owner.
CREATE TABLE IF NOT EXISTS lifecycle_route (consumer TEXT NOT NULL, queue TEXT NOT NULL, PRIMARY KEY (consumer, queue));

INSERT INTO lifecycle_schema VALUES (2) ON CONFLICT DO NOTHING;
