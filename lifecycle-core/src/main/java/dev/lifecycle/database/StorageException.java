package dev.lifecycle.database;

import org.jspecify.annotations.Nullable;

/** The storage could not be reached, read or written. A later call may succeed. */
public final class StorageException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates one whose message names the cause. */
    public StorageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
