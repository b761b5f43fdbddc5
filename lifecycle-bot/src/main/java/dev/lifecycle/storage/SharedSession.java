package dev.lifecycle.storage;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One PostgreSQL session that holds the locks of many inboxes and writes for them all, since a pool has fewer
 * connections than a topic has partitions. Whoever uses a {@link Seat} or its connection synchronizes on this.
 */
@SuppressWarnings("ReferenceEquality") // A lock lives on one particular connection.
final class SharedSession {

    /** PostgreSQL grants a session a lock that it already has, so the seats are kept apart here. */
    private final Set<String> held = new HashSet<>();

    private final Database.Locked account;
    private volatile @Nullable Connection current;
    private int seats;

    SharedSession(Database.Locked account) {
        this.account = account;
    }

    /** Whether it has its share of the account's lock. Needs no synchronization. */
    boolean isOpen() {
        return current != null;
    }

    private void drop() {
        current = null;
        held.clear();
        account.disconnect();
    }

    /** One inbox's use of the session. When one seat gives the connection up, all lose their locks. */
    final class Seat implements Database.Locked {

        private final Map<Long, String> sessionsByPosition = new HashMap<>();
        private final String name;
        private @Nullable Connection lockedOn;
        private boolean seated;

        Seat(String name) {
            this.name = name;
        }

        @Override
        public Object monitor() {
            return SharedSession.this;
        }

        @Override
        public Connection connection() {
            return requireNonNull(lockedOn);
        }

        @Override
        public boolean tryLock() throws SQLException {
            if (!seated) {
                seated = true;
                seats++;
            }
            if (isLive()) {
                return true;
            }
            forget();
            try {
                if (account.tryLock()) {
                    current = account.connection();
                    lockedOn = take(account.connection(), name) ? current : null;
                }
                return lockedOn != null;
            } catch (SQLException failure) {
                drop();
                throw failure;
            }
        }

        boolean tryLockSession(long position, String key) throws SQLException {
            if (key.equals(sessionsByPosition.get(position))) {
                return true;
            }
            unlockSessions(Set.of(position));
            boolean taken = take(connection(), key);
            if (taken) {
                sessionsByPosition.put(position, key);
            }
            return taken;
        }

        void unlockSessions(Collection<Long> positions) throws SQLException {
            for (Long position : positions) {
                String key = sessionsByPosition.remove(position);
                if (key != null) {
                    give(key);
                }
            }
        }

        @Override
        public void disconnect() {
            if (isLive()) {
                drop();
            }
            forget();
        }

        @Override
        public void close() {
            try {
                if (isLive()) {
                    unlockSessions(Set.copyOf(sessionsByPosition.keySet()));
                    give(name);
                }
            } catch (SQLException broken) {
                drop();
            }
            forget();
            if (seated && --seats == 0) {
                drop();
            }
            seated = false;
        }

        @Override
        public boolean isLive() {
            return lockedOn != null && lockedOn == current;
        }

        private void forget() {
            lockedOn = null;
            sessionsByPosition.clear();
        }

        private boolean take(Connection connection, String lock) throws SQLException {
            return !held.contains(lock)
                    && PostgresDatabase.advisory(connection, "pg_try_advisory_lock", lock)
                    && held.add(lock);
        }

        private void give(String lock) throws SQLException {
            PostgresDatabase.advisory(connection(), "pg_advisory_unlock", lock);
            held.remove(lock);
        }
    }
}
