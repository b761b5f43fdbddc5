package dev.lifecycle.database.internal;

import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The application's PostgreSQL. Locks are advisory locks, all on one connection. */
public final class PostgresDatabase implements Database {

    private static final Logger log = LoggerFactory.getLogger(PostgresDatabase.class);

    /** Every release must derive the same key from a name, or two of them could run one queue at once. */
    private static final String LOCK_KEY = "hashtextextended('lifecycle_inbox'::regclass::oid || ' ' || ?, 0)";

    /** PostgreSQL grants a session any lock that it already has, so the handles of this process are kept apart here. */
    private final Set<AdvisoryLock> acquired = ConcurrentHashMap.newKeySet();

    private final PostgresConnector connector;
    private final PostgresConnections connections;
    private final GroupCommit commits;
    private final UseCount uses;
    private final FailureLimits failureLimits;
    private final DataSource dataSource;
    private volatile @Nullable Layout layout;

    /** What a connection of the application's needs to know to write to the tables. */
    private record Layout(String schema, TextCodec codec) {}

    /** Creates one that has no connection yet. */
    public PostgresDatabase(DataSource dataSource, DatabaseOptions options) {
        this.dataSource = dataSource;
        this.failureLimits = FailureLimits.of(options);
        this.connector = new PostgresConnector(dataSource, options);
        var kept = new PostgresConnections(connector);
        this.connections = kept;
        this.commits = new GroupCommit(work -> kept.forOthers().call(work));
        this.uses = new UseCount(kept::disconnect);
    }

    /** Whether the data source has turned out not to be PostgreSQL. */
    boolean isOtherProduct() {
        return connector.isOtherProduct();
    }

    @Override
    public DatabaseLock lock(String name) {
        return new AdvisoryLock(name, false);
    }

    @Override
    public DatabaseLock sharedLock(String name) {
        return new AdvisoryLock(name, true);
    }

    @Override
    public <T> List<T> query(String sql, Row.Reader<T> reader, Object... values) {
        return uses.during(() -> connections.forOthers().call(connection -> connection.query(sql, reader, values)));
    }

    @Override
    public void update(String rowKey, String sql, Object... values) {
        uses.during(() -> {
            commits.update(rowKey, sql, values);
            return true;
        });
    }

    @Override
    public <T> T transact(SqlWork<T> work) {
        return uses.during(() -> connections.forOthers().call(connection -> connection.transaction(work)));
    }

    @Override
    public boolean join(Function<DataSource, @Nullable Connection> transaction, JoinedWork work) {
        Connection theirs = transaction.apply(dataSource);
        if (theirs == null) {
            return false;
        }
        Layout known = layout();
        var connection = new SqlConnection(theirs, known.codec());
        try {
            try {
                work.on(connection, known.schema());
            } finally {
                connection.closeStatements();
            }
            return true;
        } catch (SQLException failure) {
            throw SqlErrors.isRejection(failure)
                    ? SqlErrors.rejection(location(), failure)
                    : SqlErrors.outage(location(), failure);
        }
    }

    private Layout layout() {
        Layout known = layout;
        if (known == null) {
            String select =
                    "SELECT relnamespace::regnamespace::text, current_setting('server_encoding') FROM pg_class WHERE oid = 'lifecycle_staged'::regclass";
            known = query(select, row -> new Layout(row.text(1), TextCodec.forPostgres(row.text(2))))
                    .get(0);
            layout = known;
        }
        return known;
    }

    /** Does nothing: the server vacuums its tables and recycles its log. */
    @Override
    public void eraseDeleted() {}

    @Override
    public FailureLimits failureLimits() {
        return failureLimits;
    }

    @Override
    public String backend() {
        return "datasource";
    }

    @Override
    public String location() {
        return connector.location();
    }

    @Override
    public void close() {
        uses.close();
    }

    private final class AdvisoryLock extends ConnectionBoundLock {

        private final String name;
        private final boolean sharedMode;

        AdvisoryLock(String name, boolean sharedMode) {
            super(connections.forLocks(), uses);
            this.name = name;
            this.sharedMode = sharedMode;
        }

        @Override
        boolean acquire() {
            connections.connectForLocks();
            return acquireWith(connection -> {
                acquired.remove(this);
                return acquired.stream().noneMatch(this::conflictsWith)
                        && call(connection, "pg_try_advisory_lock")
                        && acquired.add(this);
            });
        }

        @Override
        void release() {
            try {
                if (isHeld()) {
                    read(connection -> call(connection, "pg_advisory_unlock"));
                }
            } catch (StorageException lost) {
                log.debug("The lock {} went with its connection", name, lost);
            } finally {
                acquired.remove(this);
            }
        }

        private boolean conflictsWith(AdvisoryLock other) {
            return other.name.equals(name) && other.isHeld() && !(sharedMode && other.sharedMode);
        }

        private boolean call(SqlConnection connection, String function) throws SQLException {
            String sql = "SELECT " + function + (sharedMode ? "_shared(" : "(") + LOCK_KEY + ")::int";
            return connection.number(sql, name) == 1;
        }
    }
}
