-- From schema version 1 to 2. Running this file again changes nothing.
-- It only adds, so a process that has version 1 open can go on until it is stopped.
-- From this version on, a text that the database cannot hold is stored in an escaped form.

-- Each migration is recorded once, whether Lifecycle or a migration tool runs it.
CREATE UNIQUE INDEX IF NOT EXISTS lifecycle_schema_version ON lifecycle_schema (version);

INSERT INTO lifecycle_schema VALUES (2) ON CONFLICT DO NOTHING;
