CREATE TABLE IF NOT EXISTS payment (order_id bigint PRIMARY KEY, email text NOT NULL);
