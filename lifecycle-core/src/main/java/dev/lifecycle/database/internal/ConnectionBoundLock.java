package dev.lifecycle.database.internal;

import dev.lifecycle.database.StorageException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the locks of both databases have in common: one counts as held only on the connection that acquired it. */
abstract class ConnectionBoundLock implements DatabaseLock {

    private final AtomicBoolean open = new AtomicBoolean();
    private final SharedConnection shared;
    private final UseCount uses;
    private volatile @Nullable SqlConnection heldOn;

    ConnectionBoundLock(SharedConnection shared, UseCount uses) {
        this.shared = shared;
        this.uses = uses;
    }

    /** Takes the lock, which this handle does not hold, with a call of {@link #acquireWith}. */
    abstract boolean acquire();

    /** Gives up whatever {@link #acquire} has taken. Throws nothing. */
    abstract void release();

    /** Makes the attempt in this thread's turn on the connection, and notes its outcome in the same turn. */
    final boolean acquireWith(SqlWork<Boolean> attempt) {
        return shared.call(connection -> {
            boolean acquired = attempt.on(connection);
            heldOn = acquired ? connection : null;
            return acquired;
        });
    }

    @Override
    public final boolean tryAcquire() {
        if (open.compareAndSet(false, true)) {
            uses.enter();
        }
        return isHeld() || acquire();
    }

    @Override
    public final boolean isHeld() {
        return shared.isCurrent(heldOn);
    }

    @Override
    public final <T> T read(SqlWork<T> work) {
        // Before the call too, which might otherwise connect only to find the lock gone.
        requireHeld();
        return shared.call(connection -> {
            requireHeld();
            return work.on(connection);
        });
    }

    @Override
    public <T> T write(SqlWork<T> work) {
        return read(connection -> connection.transaction(work));
    }

    @Override
    public final void close() {
        if (open.compareAndSet(true, false)) {
            release();
            heldOn = null;
            uses.leave();
        }
    }

    private void requireHeld() {
        if (!isHeld()) {
            throw new StorageException("The storage's connection was lost, and its locks with it", null);
        }
    }
}
