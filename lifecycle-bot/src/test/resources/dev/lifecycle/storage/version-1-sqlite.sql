-- A dump of what a bot wrote in schema version 1 before it was killed. Never edit it.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE lifecycle_schema (version INTEGER NOT NULL);
INSERT INTO lifecycle_schema VALUES(1);
CREATE TABLE lifecycle_account (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, tenure BIGINT NOT NULL, running INTEGER NOT NULL);
INSERT INTO lifecycle_account VALUES(1,'test:1',1,2);
CREATE TABLE lifecycle_inbox (
    account INTEGER NOT NULL, seq BIGINT NOT NULL, update_id TEXT NOT NULL, lane TEXT,
    attempts INTEGER NOT NULL, received_at BIGINT NOT NULL, payload BLOB NOT NULL,
    PRIMARY KEY (account, seq));
INSERT INTO lifecycle_inbox VALUES(1,1099511627780,'slow','4',0,1798914348078,X'736c6f777c6d6573736167657c347c347c2f736c6f77206669727374');
INSERT INTO lifecycle_inbox VALUES(1,1099511627781,'waiting','4',0,1798914348085,X'77616974696e677c6d6573736167657c347c347c2f6563686f207365636f6e6420f09f9880');
CREATE TABLE lifecycle_seen (
    account INTEGER NOT NULL, update_id TEXT NOT NULL, seen_at BIGINT NOT NULL,
    PRIMARY KEY (account, update_id)) WITHOUT ROWID;
INSERT INTO lifecycle_seen VALUES(1,'done',1798914348038);
INSERT INTO lifecycle_seen VALUES(1,'failed',1798914348063);
INSERT INTO lifecycle_seen VALUES(1,'order',1798914348072);
INSERT INTO lifecycle_seen VALUES(1,'slow',1798914348078);
INSERT INTO lifecycle_seen VALUES(1,'waiting',1798914348085);
CREATE TABLE lifecycle_failed (
    account INTEGER NOT NULL, update_id TEXT NOT NULL, lane TEXT, failed_at BIGINT NOT NULL,
    error_type TEXT NOT NULL, error_message TEXT NOT NULL, payload BLOB NOT NULL,
    PRIMARY KEY (account, update_id));
INSERT INTO lifecycle_failed VALUES(1,'failed','2',1798914348098,'java.io.IOException','no caffè',X'6661696c65647c6d6573736167657c327c327c2f6661696c');
CREATE TABLE lifecycle_session (
    account_name TEXT NOT NULL, name TEXT NOT NULL, scene TEXT NOT NULL, step TEXT NOT NULL,
    state TEXT NOT NULL, expires_at BIGINT NOT NULL, PRIMARY KEY (account_name, name));
INSERT INTO lifecycle_session VALUES('test:1','chat zoë user zoë','order','count','{"item":"crêpe €2"}',1799000748257);
CREATE TABLE lifecycle_value (
    account_name TEXT NOT NULL, space TEXT NOT NULL, name BLOB NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (account_name, space, name));
INSERT INTO lifecycle_value VALUES('test:1','lifecycle plugins',X'6b65707420756e646572',X'746573743a31');
INSERT INTO lifecycle_value VALUES('test:1','café',X'636cc3a9',X'6b65707420f09f9880');
CREATE INDEX lifecycle_inbox_lane ON lifecycle_inbox (account, lane, seq);
CREATE INDEX lifecycle_seen_age ON lifecycle_seen (account, seen_at);
CREATE INDEX lifecycle_failed_age ON lifecycle_failed (account, failed_at);
CREATE INDEX lifecycle_session_age ON lifecycle_session (account_name, expires_at);
COMMIT;
