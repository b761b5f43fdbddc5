package dev.lifecycle.telegram.client;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.ClientSettings;
import java.io.InputStream;
import java.io.Serializable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;

/** One bot's connection to the Bot API, for use without a bot. Thread-safe. It has one I/O thread, and keeps no JVM alive. */
public final class TelegramClient implements TelegramApi, AutoCloseable {

    private final BotApiClient client;

    /**
     * Creates a client, which connects at its first call.
     *
     * @param bus hears {@code client.request.success} and {@code client.request.failed}. Pacing and back-off go by its
     *     clock.
     * @throws dev.lifecycle.SetupException if an option cannot be used
     */
    public TelegramClient(ClientOptions options, LifecycleBus bus) {
        this.client = new BotApiClient(ClientSettings.of(options), bus);
    }

    @Override
    public <T extends Serializable> T execute(PartialBotApiMethod<T> method) {
        return client.execute(method);
    }

    @Override
    public <T extends Serializable> CompletableFuture<T> executeAsync(PartialBotApiMethod<T> method) {
        return client.executeAsync(method);
    }

    @Override
    public InputStream download(String fileId) {
        return client.download(fileId);
    }

    /** Replaces the listener that hears each attempt; null removes it. */
    public void onAttempt(@Nullable AttemptListener listener) {
        client.onAttempt(listener);
    }

    /**
     * Fails all pending and later calls with {@link TelegramException.Aborted}, on the calling thread, and ends the
     * client's threads, for which it waits a second at most. It can be called twice.
     */
    @Override
    public void close() {
        client.close();
    }

    @Override
    public String toString() {
        return client.toString();
    }
}
