package dev.lifecycle.database.internal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that this process has locked against all others. */
final class LockFile {

    private static final Logger log = LoggerFactory.getLogger(LockFile.class);

    /** POSIX drops a process's lock when any of its handles on the file closes, so a second one is never opened. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final FileChannel channel;
    private final SqliteFiles.Identity identity;

    private LockFile(FileChannel channel, SqliteFiles.Identity identity) {
        this.channel = channel;
        this.identity = identity;
    }

    /** Locks the file for that name, or gives null if this or another process has it. */
    static @Nullable LockFile tryLock(SqliteFiles files, String name) throws IOException {
        Path path = files.lockFile(name);
        if (!OPEN.add(path)) {
            return null;
        }
        FileChannel channel = null;
        LockFile locked = null;
        try {
            channel = files.openLockFile(path);
            if (channel.tryLock() != null) {
                locked = new LockFile(channel, SqliteFiles.Identity.of(path));
            }
            return locked;
        } finally {
            if (locked == null) {
                close(channel, path);
            }
        }
    }

    SqliteFiles.Identity identity() {
        return identity;
    }

    void unlock() {
        close(channel, identity.path());
    }

    private static void close(@Nullable FileChannel channel, Path path) {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException failure) {
            log.debug("Could not close {}", path, failure);
        } finally {
            OPEN.remove(path);
        }
    }
}
