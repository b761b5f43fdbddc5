package dev.lifecycle.storage;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.spi.LockLostException;
import dev.lifecycle.queue.spi.QueueStore;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/**
 * An inbox's hold on its lock and connection. Each taking of the lock begins a numbered tenure. By that number a holder
 * that reconnects sees whether another came in between, and positions are drawn from its own range.
 */
final class Tenure {

    private static final int POSITION_BITS = 40;

    /** The account whose sessions and failed updates these are. */
    final String owner;

    /** The inbox's row in {@code lifecycle_account}. */
    long account;

    /** For a partition, the row of the account's own inbox. */
    long home;

    /** How many updates the inbox holds. Counted at each connection, then kept by those who write. */
    long size;

    private final Statements statements = new Statements();
    private final Database database;
    private final Database.Locked lock;
    private final String name;
    private boolean connected;
    private long number;
    private long lastPosition;

    private record Account(long id, long tenure, boolean running) {}

    /** Creates the hold on the inbox of that name, which is either the owner's or that of one of its partitions. */
    Tenure(Database database, String owner, String name, Database.Locked lock) {
        this.database = database;
        this.lock = lock;
        this.owner = owner;
        this.name = name;
    }

    boolean isPartition() {
        return !name.equals(owner);
    }

    long nextPosition() {
        return ++lastPosition;
    }

    /** As {@link QueueStore#tryLock}. */
    boolean tryBegin() {
        synchronized (lock.monitor()) {
            try {
                connected = lock.tryLock()
                        && (!isPartition() || isHomeEmpty(lock.connection()))
                        && Sql.transaction(lock.connection(), this::begin);
                return connected;
            } catch (SQLException failure) {
                throw disconnect(failure);
            }
        }
    }

    /** Works on the locked connection, after connecting again if need be. */
    <T> T call(Database.Work<T> work) {
        synchronized (lock.monitor()) {
            try {
                if (!connected || !lock.isLive()) {
                    resume();
                }
                return work.on(lock.connection());
            } catch (SQLException failure) {
                throw disconnect(failure);
            }
        }
    }

    /** As {@link #call}, in one transaction. */
    <T> T transact(Database.Work<T> work) {
        return call(connection -> {
            try {
                return Sql.transaction(connection, work);
            } catch (RuntimeException | Error unexpected) {
                // Giving the connection up rolls back; left open, the transaction would be committed with the next.
                throw new SQLException(unexpected);
            }
        });
    }

    /** For work within a call: a statement that is kept for as long as the connection, with its first values bound. */
    PreparedStatement prepared(String sql, Object... values) throws SQLException {
        return statements.prepared(lock.connection(), sql, values);
    }

    void close() {
        synchronized (lock.monitor()) {
            connected = false;
            try {
                // A shared connection outlives this tenure.
                statements.close();
            } catch (SQLException broken) {
                lock.disconnect();
            }
            lock.close();
        }
    }

    /** What was stored before the account had partitions is older than all that they hold. */
    private boolean isHomeEmpty(Connection connection) throws SQLException {
        List<Long> ids =
                Sql.query(connection, "SELECT id FROM lifecycle_account WHERE name = ?", row -> row.getLong(1), owner);
        if (ids.isEmpty()) {
            return false;
        }
        home = ids.get(0);
        return Sql.query(connection, "SELECT 1 FROM lifecycle_inbox WHERE account = ? LIMIT 1", row -> true, home)
                .isEmpty();
    }

    private boolean begin(Connection connection) throws SQLException {
        Sql.update(
                connection,
                "INSERT INTO lifecycle_account (name, tenure, running) VALUES (?, 0, 0) ON CONFLICT DO NOTHING",
                name);
        Account last = readAccount(connection);
        account = last.id();
        number = last.tenure() + 1;
        lastPosition = number << POSITION_BITS;
        if (last.running()) {
            Sql.update(
                    connection, "UPDATE lifecycle_inbox SET attempts = 1 WHERE account = ? AND attempts = 0", account);
        }
        Sql.update(connection, "UPDATE lifecycle_account SET tenure = ?, running = 1 WHERE id = ?", number, account);
        recount(connection);
        return true;
    }

    private void resume() throws SQLException {
        connected = false;
        statements.forget();
        if (!lock.tryLock() || readAccount(lock.connection()).tenure() != number) {
            throw new LockLostException(name);
        }
        recount(lock.connection());
        connected = true;
    }

    private Account readAccount(Connection connection) throws SQLException {
        Sql.Row<Account> reader = row -> new Account(row.getLong(1), row.getLong(2), row.getInt(3) != 0);
        return Sql.query(connection, "SELECT id, tenure, running FROM lifecycle_account WHERE name = ?", reader, name)
                .get(0);
    }

    private void recount(Connection connection) throws SQLException {
        size = Sql.number(connection, "SELECT count(*) FROM lifecycle_inbox WHERE account = ?", account);
    }

    private StorageException disconnect(SQLException cause) {
        connected = false;
        statements.forget();
        lock.disconnect();
        return Sql.failure(database, cause);
    }
}
