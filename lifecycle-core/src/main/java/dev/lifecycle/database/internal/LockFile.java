package dev.lifecycle.database.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A name that this process has locked against all others. Thread-safe.
 *
 * <p>A file's name cannot tell all names apart, so each name locks one byte of its file, at a position that is its hash. A
 * process of storage format 1 locks the whole of the same file, so the two exclude each other.
 */
final class LockFile {

    private static final Logger log = LoggerFactory.getLogger(LockFile.class);

    /** By file. POSIX drops a process's locks when any of its handles on the file closes, so a second one is never opened. */
    @GuardedBy("LockFile.class")
    private static final Map<Object, Handle> OPEN = new HashMap<>();

    private final Handle handle;
    private final FileLock lock;
    private final SqliteFiles.Identity identity;

    private static final class Handle {
        final Object file;
        final FileChannel channel;
        int locks;

        Handle(Object file, FileChannel channel) {
            this.file = file;
            this.channel = channel;
        }
    }

    private LockFile(Handle handle, FileLock lock, SqliteFiles.Identity identity) {
        this.handle = handle;
        this.lock = lock;
        this.identity = identity;
    }

    /** Locks the name, or gives null if this or another process has it. */
    static synchronized @Nullable LockFile tryLock(SqliteFiles files, String name) throws IOException {
        SqliteFiles.Identity identity = files.lockFile(name);
        Object file = Objects.requireNonNullElse(identity.key(), identity.path());
        Handle handle = OPEN.get(file);
        if (handle == null) {
            handle = new Handle(file, FileChannel.open(identity.path(), StandardOpenOption.WRITE));
            OPEN.put(file, handle);
        }
        try {
            FileLock lock = handle.channel.tryLock(positionOf(name), 1, false);
            if (lock == null) {
                return null;
            }
            handle.locks++;
            return new LockFile(handle, lock, identity);
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        } finally {
            closeIfUnused(handle);
        }
    }

    /** Every release must derive the same position from a name. */
    private static long positionOf(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits() >>> 2;
    }

    SqliteFiles.Identity identity() {
        return identity;
    }

    void unlock() {
        synchronized (LockFile.class) {
            if (!lock.isValid()) {
                return;
            }
            try {
                lock.release();
            } catch (IOException failure) {
                log.debug("Could not unlock {}", identity.path(), failure);
            }
            handle.locks--;
            closeIfUnused(handle);
        }
    }

    @GuardedBy("LockFile.class")
    private static void closeIfUnused(Handle handle) {
        if (handle.locks == 0) {
            OPEN.remove(handle.file);
            try {
                handle.channel.close();
            } catch (IOException failure) {
                log.debug("Could not close a lock file", failure);
            }
        }
    }
}
