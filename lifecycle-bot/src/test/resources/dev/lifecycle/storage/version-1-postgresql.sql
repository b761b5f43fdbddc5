-- A dump of what a bot wrote in schema version 1 before it was killed. Never edit it.
CREATE TABLE public.lifecycle_account (
    id integer NOT NULL,
    name text NOT NULL,
    tenure bigint NOT NULL,
    running integer NOT NULL
);
ALTER TABLE public.lifecycle_account ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.lifecycle_account_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.lifecycle_failed (
    account integer NOT NULL,
    update_id text NOT NULL,
    lane text,
    failed_at bigint NOT NULL,
    error_type text NOT NULL,
    error_message text NOT NULL,
    payload bytea NOT NULL
);
CREATE TABLE public.lifecycle_inbox (
    account integer NOT NULL,
    seq bigint NOT NULL,
    update_id text NOT NULL,
    lane text,
    attempts integer NOT NULL,
    received_at bigint NOT NULL,
    payload bytea NOT NULL
);
CREATE TABLE public.lifecycle_schema (
    version integer NOT NULL
);
CREATE TABLE public.lifecycle_seen (
    account integer NOT NULL,
    update_id text NOT NULL,
    seen_at bigint NOT NULL
);
CREATE TABLE public.lifecycle_session (
    account_name text NOT NULL,
    name text NOT NULL,
    scene text NOT NULL,
    step text NOT NULL,
    state text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.lifecycle_value (
    account_name text NOT NULL,
    space text NOT NULL,
    name bytea NOT NULL,
    content bytea NOT NULL
);
INSERT INTO public.lifecycle_account OVERRIDING SYSTEM VALUE VALUES (2, 'cluster:1#0', 1, 0);
INSERT INTO public.lifecycle_account OVERRIDING SYSTEM VALUE VALUES (3, 'cluster:1#1', 1, 0);
INSERT INTO public.lifecycle_account OVERRIDING SYSTEM VALUE VALUES (1, 'cluster:1', 1, 0);
INSERT INTO public.lifecycle_account OVERRIDING SYSTEM VALUE VALUES (4, 'test:1', 1, 2);
INSERT INTO public.lifecycle_failed VALUES (2, '0a', 'chat0', 1798914349432, 'java.io.IOException', 'planned', '\x7061796c6f6164203061');
INSERT INTO public.lifecycle_failed VALUES (3, '1a', 'chat1', 1798914349444, 'java.io.IOException', 'planned', '\x7061796c6f6164203161');
INSERT INTO public.lifecycle_failed VALUES (4, 'failed', '2', 1798914349729, 'java.io.IOException', 'no caffè', '\x6661696c65647c6d6573736167657c327c327c2f6661696c');
INSERT INTO public.lifecycle_inbox VALUES (2, 1099511627778, '0b', 'chat0', 0, 1798914349424, '\x7061796c6f6164203062');
INSERT INTO public.lifecycle_inbox VALUES (3, 1099511627778, '1b', 'chat1', 0, 1798914349443, '\x7061796c6f6164203162');
INSERT INTO public.lifecycle_inbox VALUES (4, 1099511627780, 'slow', '4', 0, 1798914349717, '\x736c6f777c6d6573736167657c347c347c2f736c6f77206669727374');
INSERT INTO public.lifecycle_inbox VALUES (4, 1099511627781, 'waiting', '4', 0, 1798914349729, '\x77616974696e677c6d6573736167657c347c347c2f6563686f207365636f6e6420f09f9880');
INSERT INTO public.lifecycle_schema VALUES (1);
INSERT INTO public.lifecycle_seen VALUES (2, '0a', 1798914349424);
INSERT INTO public.lifecycle_seen VALUES (2, '0b', 1798914349424);
INSERT INTO public.lifecycle_seen VALUES (3, '1a', 1798914349443);
INSERT INTO public.lifecycle_seen VALUES (3, '1b', 1798914349443);
INSERT INTO public.lifecycle_seen VALUES (4, 'done', 1798914349672);
INSERT INTO public.lifecycle_seen VALUES (4, 'failed', 1798914349685);
INSERT INTO public.lifecycle_seen VALUES (4, 'order', 1798914349701);
INSERT INTO public.lifecycle_seen VALUES (4, 'slow', 1798914349717);
INSERT INTO public.lifecycle_seen VALUES (4, 'waiting', 1798914349729);
INSERT INTO public.lifecycle_session VALUES ('test:1', 'chat zoë user zoë', 'order', 'count', '{"item":"crêpe €2"}', 1799000749888);
INSERT INTO public.lifecycle_value VALUES ('test:1', 'lifecycle plugins', '\x6b65707420756e646572', '\x746573743a31');
INSERT INTO public.lifecycle_value VALUES ('test:1', 'café', '\x636cc3a9', '\x6b65707420f09f9880');
SELECT pg_catalog.setval('public.lifecycle_account_id_seq', 4, true);
ALTER TABLE ONLY public.lifecycle_account
    ADD CONSTRAINT lifecycle_account_name_key UNIQUE (name);
ALTER TABLE ONLY public.lifecycle_account
    ADD CONSTRAINT lifecycle_account_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.lifecycle_failed
    ADD CONSTRAINT lifecycle_failed_pkey PRIMARY KEY (account, update_id);
ALTER TABLE ONLY public.lifecycle_inbox
    ADD CONSTRAINT lifecycle_inbox_pkey PRIMARY KEY (account, seq);
ALTER TABLE ONLY public.lifecycle_seen
    ADD CONSTRAINT lifecycle_seen_pkey PRIMARY KEY (account, update_id);
ALTER TABLE ONLY public.lifecycle_session
    ADD CONSTRAINT lifecycle_session_pkey PRIMARY KEY (account_name, name);
ALTER TABLE ONLY public.lifecycle_value
    ADD CONSTRAINT lifecycle_value_pkey PRIMARY KEY (account_name, space, name);
CREATE INDEX lifecycle_failed_age ON public.lifecycle_failed USING btree (account, failed_at);
CREATE INDEX lifecycle_inbox_lane ON public.lifecycle_inbox USING btree (account, lane, seq);
CREATE INDEX lifecycle_seen_age ON public.lifecycle_seen USING btree (account, seen_at);
CREATE INDEX lifecycle_session_age ON public.lifecycle_session USING btree (account_name, expires_at);
