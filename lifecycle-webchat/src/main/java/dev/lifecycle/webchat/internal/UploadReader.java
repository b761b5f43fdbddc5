package dev.lifecycle.webchat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lifecycle.bot.message.Media;
import dev.lifecycle.internal.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;

/** Reads uploads. Pages that fetch one file at the same time share one copy of it in memory. Thread-safe. */
final class UploadReader {

    private record Version(Path file, long size, FileTime modified) {}

    private final ExecutorService thread = Threads.pool(1, Threads.named("webchat-files"));

    /** Confined to the thread. A content stays for as long as a response holds it. */
    private final Map<Version, WeakReference<byte[]>> inUse = new HashMap<>();

    CompletableFuture<byte[]> read(Media upload) {
        return upload.source() instanceof Media.Local local
                ? CompletableFuture.supplyAsync(() -> contentOf(local.file()), thread)
                : completedFuture(((Media.Bytes) upload.source()).content());
    }

    private byte[] contentOf(Path file) {
        inUse.values().removeIf(content -> content.refersTo(null));
        try {
            var version = new Version(file, Files.size(file), Files.getLastModifiedTime(file));
            WeakReference<byte[]> shared = inUse.get(version);
            byte[] content = shared == null ? null : shared.get();
            if (content == null) {
                content = Files.readAllBytes(file);
                inUse.put(version, new WeakReference<>(content));
            }
            return content;
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    void close() {
        thread.shutdown();
    }
}
