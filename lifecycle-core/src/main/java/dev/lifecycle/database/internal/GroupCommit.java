package dev.lifecycle.database.internal;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Commits the statements of waiting threads in one transaction. However many threads write, whoever else needs the
 * connection then waits for one commit only. Thread-safe.
 */
final class GroupCommit {

    /** Runs work on a connection, as {@link SharedConnection#call} does. */
    interface Target {
        void run(SqlWork<?> work);
    }

    private static final int LARGEST_GROUP = 100;

    private final Queue<Write> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock committing = new ReentrantLock(true);
    private final Target target;

    /** Its outcome is set and read by the thread that holds {@link #committing}. */
    private static final class Write {
        final String rowKey;
        final SqlWork<?> statement;
        boolean ended;

        @Nullable
        RuntimeException failure;

        Write(String rowKey, SqlWork<?> statement) {
            this.rowKey = rowKey;
            this.statement = statement;
        }
    }

    GroupCommit(Target target) {
        this.target = target;
    }

    /** As {@link Database#update}. */
    void update(String rowKey, String sql, Object... values) {
        var write = new Write(rowKey, connection -> connection.update(sql, values));
        waiting.add(write);
        committing.lock();
        try {
            while (!write.ended) {
                commit(nextGroup());
            }
            if (write.failure != null) {
                throw write.failure;
            }
        } finally {
            committing.unlock();
        }
    }

    private List<Write> nextGroup() {
        List<Write> group = new ArrayList<>();
        while (group.size() < LARGEST_GROUP && !waiting.isEmpty()) {
            group.add(waiting.remove());
        }
        // Two processes that changed the same rows in different orders would deadlock.
        group.sort(Comparator.comparing(write -> write.rowKey));
        return group;
    }

    private void commit(List<Write> group) {
        try {
            target.run(group.size() == 1 ? group.get(0).statement : inOneTransaction(group));
            end(group, null);
        } catch (WriteRejectedException rejection) {
            if (group.size() == 1) {
                end(group, rejection);
            } else {
                group.forEach(write -> commit(List.of(write)));
            }
        } catch (RuntimeException failure) {
            end(group, failure);
        } catch (Error fatal) {
            end(group, new StorageException("A commit failed: " + fatal, fatal));
        }
    }

    private static SqlWork<?> inOneTransaction(List<Write> group) {
        return connection -> connection.transaction(same -> {
            for (Write write : group) {
                write.statement.on(connection);
            }
            return true;
        });
    }

    private static void end(List<Write> group, @Nullable RuntimeException failure) {
        for (Write write : group) {
            write.ended = true;
            write.failure = failure;
        }
    }
}
