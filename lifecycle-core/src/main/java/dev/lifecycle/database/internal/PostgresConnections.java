package dev.lifecycle.database.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.database.StorageException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections that the storage keeps from the application's pool: one for all locks and the work under them, and one
 * for the rest. While the second is missing its work runs on the first, so a caller that holds a pooled connection itself
 * does not wait for the pool. Thread-safe.
 *
 * <p>Connections are fetched by a short-lived thread. That thread has no transaction for a transaction-aware {@code
 * DataSource} to join, and callers can stop waiting for it.
 */
final class PostgresConnections {

    private static final Logger log = LoggerFactory.getLogger(PostgresConnections.class);

    /** From a smaller pool the storage takes one connection only. */
    private static final int SMALLEST_POOL_FOR_TWO = 5;

    /** How long a caller waits while there is no connection at all. It may hold the very one that the pool lacks. */
    private static final Duration CALLERS_PATIENCE = Duration.ofSeconds(3);

    private final PostgresConnector connector;
    private final SharedConnection forLocks;
    private final SharedConnection forOthers;
    private volatile boolean wantsTwo = true;

    @GuardedBy("this")
    private CompletableFuture<Void> lockConnectionReady = CompletableFuture.completedFuture(null);

    @GuardedBy("this")
    private boolean fetching;

    @GuardedBy("this")
    private boolean wanted;

    @GuardedBy("this")
    private boolean everConnected;

    PostgresConnections(PostgresConnector connector) {
        this.connector = connector;
        this.forLocks = new SharedConnection(connector.location());
        this.forOthers = new SharedConnection(connector.location());
    }

    /** The place of the connection that holds the locks, which may be empty. */
    SharedConnection forLocks() {
        return forLocks;
    }

    /** Waits until the connection for locks is there, for as long as the pool takes to answer. */
    void connectForLocks() {
        await(fetchMissing(), Long.MAX_VALUE);
    }

    /** The connection for work that needs no lock. */
    SharedConnection forOthers() {
        if (forOthers.isConnected()) {
            return forOthers;
        }
        await(fetchMissing(), CALLERS_PATIENCE.toNanos());
        return forLocks;
    }

    /** Gives the connections back to the pool. */
    void disconnect() {
        synchronized (this) {
            wanted = false;
        }
        forOthers.disconnect();
        forLocks.disconnect();
    }

    private synchronized CompletableFuture<Void> fetchMissing() {
        wanted = true;
        if (!fetching && isOneMissing()) {
            var thread = new Thread(null, this::fetch, "lifecycle-storage-connect", 0, false);
            thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
            thread.setDaemon(true);
            thread.start();
            fetching = true;
        }
        if (!fetching || forLocks.isConnected()) {
            return CompletableFuture.completedFuture(null);
        }
        if (lockConnectionReady.isDone()) {
            lockConnectionReady = new CompletableFuture<>();
        }
        return lockConnectionReady;
    }

    private boolean isOneMissing() {
        return !forLocks.isConnected() || (wantsTwo && !forOthers.isConnected());
    }

    private void fetch() {
        try {
            do {
                SqlConnection connection = connector.open();
                wantsTwo = connector.poolSize() >= SMALLEST_POOL_FOR_TWO;
                if (!install(connection)) {
                    connection.close(false);
                }
                dropOtherIfStale();
            } while (goesOn());
        } catch (SQLException | RuntimeException | Error failure) {
            fail(failure);
        }
    }

    private synchronized boolean install(SqlConnection connection) {
        if (!wanted) {
            return false;
        }
        if (!everConnected && connector.poolSize() == 1) {
            log.warn("The storage keeps the only connection of the application's pool. Raise the pool's size.");
        }
        everConnected = true;
        (forLocks.isConnected() ? forOthers : forLocks).install(connection);
        lockConnectionReady.complete(null);
        return true;
    }

    /** What broke one connection, such as a restart or a failover, has usually broken the other too. */
    private void dropOtherIfStale() {
        try {
            if (forOthers.isConnected()) {
                forOthers.call(PostgresConnector::requireWritable);
            }
        } catch (StorageException stale) {
            log.debug("Gave up the storage's second connection too", stale);
        }
    }

    private synchronized boolean goesOn() {
        fetching = wanted && isOneMissing();
        return fetching;
    }

    private synchronized void fail(Throwable failure) {
        fetching = false;
        // What has worked before may work again, such as a login while its password is rotated.
        boolean hopeless = failure instanceof SetupException && !everConnected;
        if (!lockConnectionReady.completeExceptionally(
                hopeless ? failure : SqlErrors.outage(connector.location(), failure))) {
            log.debug("Could not get a second connection for the storage", failure);
        }
    }

    private void await(CompletableFuture<Void> ready, long nanos) {
        try {
            ready.get(nanos, TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            throw (RuntimeException) requireNonNull(failed.getCause());
        } catch (TimeoutException late) {
            throw new StorageException(
                    "Got no connection to %s within %d s".formatted(connector.location(), CALLERS_PATIENCE.toSeconds()),
                    late);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new StorageException("Interrupted while connecting to " + connector.location(), interrupted);
        }
    }
}
