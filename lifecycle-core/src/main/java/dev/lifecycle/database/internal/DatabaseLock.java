package dev.lifecycle.database.internal;

import dev.lifecycle.database.StorageException;

/**
 * A handle on a named lock, and the way to work under it. The work runs on the connection that the lock was acquired on,
 * so a holder that has lost that connection can write nothing. Calls throw what those of {@link Database} throw. One
 * thread at a time uses a handle, but any may call {@link #isHeld}.
 */
public interface DatabaseLock extends AutoCloseable {

    /** Connects and takes the lock as far as needed, and tells whether this handle holds it. */
    boolean tryAcquire();

    /** Whether the lock was acquired, and its connection has not been given up since. Makes no call. */
    boolean isHeld();

    /** Runs queries, or on PostgreSQL a single statement that commits by itself. Throws {@link StorageException} unless the lock is held. */
    <T> T read(SqlWork<T> work);

    /** Runs one transaction. Throws {@link StorageException} unless the lock is held. */
    <T> T write(SqlWork<T> work);

    /** Gives up the lock. Throws nothing. */
    @Override
    void close();
}
