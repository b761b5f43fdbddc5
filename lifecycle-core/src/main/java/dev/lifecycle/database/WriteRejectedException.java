package dev.lifecycle.database;

import org.jspecify.annotations.Nullable;

/**
 * The storage works, but has refused this particular call for a value in it. Nothing of the call was written, and
 * the same call would be refused again. An outage is a {@link StorageException} instead.
 */
public final class WriteRejectedException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates one whose message names the cause. */
    public WriteRejectedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
