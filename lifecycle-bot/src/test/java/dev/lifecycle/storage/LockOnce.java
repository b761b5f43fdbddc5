package dev.lifecycle.storage;

import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.queue.spi.QueueStore;
import java.io.IOException;
import java.nio.file.Path;

/** A process that opens an SQLite storage, takes an account's lock, and ends. */
final class LockOnce {

    private LockOnce() {}

    /** Starts it, with the directory into which the driver unpacks its native library. */
    static Process start(Path directory, Path forDriver) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dorg.sqlite.tmpdir=" + forDriver,
                        "-cp",
                        System.getProperty("java.class.path"),
                        LockOnce.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
    }

    public static void main(String[] arguments) {
        try (Storage storage = Storages.sqlite(Path.of(arguments[0]));
                QueueStore inbox = storage.inbox("test:1")) {
            inbox.tryLock();
        }
    }
}
