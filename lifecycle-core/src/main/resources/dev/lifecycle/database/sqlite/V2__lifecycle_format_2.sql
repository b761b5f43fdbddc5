-- From schema version 1 to 2. Run it once: SQLite refuses to add a column again.
-- It only adds, so a process that has version 1 open can go on until it is stopped.
-- From this version on, a text that the database cannot hold is stored in an escaped form.

-- Each migration is recorded once, whether Lifecycle or a migration tool runs it.
CREATE UNIQUE INDEX IF NOT EXISTS lifecycle_schema_version ON lifecycle_schema (version);

-- Entries on their way into a queue, which any transaction can write. The holder of the queue's lock moves them to
-- lifecycle_inbox when they are due. A "due_at" of 0 means at once. An entry with a name can be replaced or removed.
-- "staged_at" is by the database's clock, and only tells operators how long an entry has waited.
CREATE TABLE IF NOT EXISTS lifecycle_staged (
    id INTEGER PRIMARY KEY, due_at BIGINT NOT NULL, priority INTEGER NOT NULL, attempts INTEGER NOT NULL,
    queue TEXT NOT NULL, entry_id TEXT NOT NULL, lane TEXT, name TEXT, payload BLOB NOT NULL,
    staged_at BIGINT DEFAULT (CAST(unixepoch('subsec') * 1000 AS INTEGER)));
CREATE INDEX IF NOT EXISTS lifecycle_staged_due ON lifecycle_staged (queue, priority, due_at);
CREATE INDEX IF NOT EXISTS lifecycle_staged_bulk_lane ON lifecycle_staged (queue, priority, lane) WHERE priority = 1;
CREATE UNIQUE INDEX IF NOT EXISTS lifecycle_staged_name ON lifecycle_staged (queue, name) WHERE name IS NOT NULL;

-- Of a failed entry: the handler in which it failed, and its position, which orders those that failed at one moment.
ALTER TABLE lifecycle_failed ADD COLUMN handler TEXT;
ALTER TABLE lifecycle_failed ADD COLUMN seq BIGINT;

-- How many consecutive numbers the row stands for, of which "update_id" is the last. Null means one.
ALTER TABLE lifecycle_seen ADD COLUMN run INTEGER;

-- The newest entries, before they get a row in lifecycle_inbox. "changes" has one commit's arrivals and finishes.
-- "unfinished" and "oldest_at" describe the queue's whole journal after that commit.
CREATE TABLE IF NOT EXISTS lifecycle_journal (
    id INTEGER PRIMARY KEY, account INTEGER NOT NULL, unfinished INTEGER NOT NULL, oldest_at BIGINT NOT NULL,
    changes BLOB NOT NULL);

-- The queues that may hold events for a handler, by the handler's id. They outlast a change of the handler's owner.
CREATE TABLE IF NOT EXISTS lifecycle_route (consumer TEXT NOT NULL, queue TEXT NOT NULL, PRIMARY KEY (consumer, queue));

-- A bot's broadcasts. "passed" counts the recipients that were handed to the outbox or skipped as repeats.
-- "ended_at" is the greatest number while messages may still go.
CREATE TABLE IF NOT EXISTS lifecycle_broadcast (
    account_name TEXT NOT NULL, name TEXT NOT NULL, list BIGINT NOT NULL UNIQUE, listed BIGINT NOT NULL,
    started_at BIGINT NOT NULL, ended_at BIGINT NOT NULL, state TEXT NOT NULL, passed BIGINT NOT NULL,
    queued BIGINT NOT NULL, uploads BIGINT NOT NULL, sent BIGINT NOT NULL, unreachable BIGINT NOT NULL,
    failed BIGINT NOT NULL, PRIMARY KEY (account_name, name));
CREATE INDEX IF NOT EXISTS lifecycle_broadcast_end ON lifecycle_broadcast (ended_at);

-- The lists of recipients, with the reply that all get. An expired list is deleted with its recipients and files.
CREATE TABLE IF NOT EXISTS lifecycle_broadcast_list (
    list BIGINT PRIMARY KEY, expires_at BIGINT NOT NULL, reply BLOB, file TEXT);

-- "stage" is 0 while a recipient waits, 1 in the outbox, and 2 with a result.
CREATE TABLE IF NOT EXISTS lifecycle_broadcast_recipient (
    list BIGINT NOT NULL, seq BIGINT NOT NULL, stage INTEGER NOT NULL, chat TEXT NOT NULL, chat_type TEXT,
    thread TEXT, reply BLOB, file TEXT, PRIMARY KEY (list, seq));
CREATE INDEX IF NOT EXISTS lifecycle_broadcast_served ON lifecycle_broadcast_recipient (list, chat) WHERE stage > 0;

-- The files to upload. "uploader" is the recipient whose message carries one now.
-- A file that is too large to store has no content, and its path as its name.
CREATE TABLE IF NOT EXISTS lifecycle_broadcast_file (
    list BIGINT NOT NULL, file TEXT NOT NULL, uploader BIGINT, remote_kind TEXT, remote_id TEXT,
    file_name TEXT NOT NULL, content BLOB, PRIMARY KEY (list, file));
CREATE INDEX IF NOT EXISTS lifecycle_broadcast_upload ON lifecycle_broadcast_file (list, uploader) WHERE uploader IS NOT NULL;

INSERT INTO lifecycle_schema VALUES (2) ON CONFLICT DO NOTHING;
