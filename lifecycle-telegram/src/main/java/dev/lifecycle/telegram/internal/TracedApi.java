package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.internal.monitor.UpdateOrigin;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.CallInterceptor;
import java.io.InputStream;
import java.io.Serializable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;

/**
 * The client as applications get it. It traces each call, and has no {@code close} that a container could call too early.
 *
 * @param spans begins the span of a call, given its method
 * @param boundTo the update that the calls are made for; null for that of the calling thread
 */
public record TracedApi(
        Supplier<BotApiClient> client,
        Function<String, Span> spans,
        @Nullable UpdateScope boundTo) implements TelegramApi {

    /** The same API for that update, whichever thread makes a call: its span is the parent, and it stays private if it is ephemeral. */
    public TracedApi within(UpdateScope update) {
        if (!update.isTraced() && update.ephemeralCause() == null) {
            return this;
        }
        return new TracedApi(
                client,
                method -> {
                    try (Span.Scope ignored = update.isTraced() ? update.enter() : Span.Scope.NONE) {
                        return spans.apply(method);
                    }
                },
                update);
    }

    @Override
    public <T extends Serializable> T execute(PartialBotApiMethod<T> method) {
        return spans.apply(method.getMethod()).during(() -> client.get().execute(method, interceptor()));
    }

    @Override
    public <T extends Serializable> CompletableFuture<T> executeAsync(PartialBotApiMethod<T> method) {
        return spans.apply(method.getMethod()).until(() -> client.get().executeAsync(method, interceptor()));
    }

    @Override
    public InputStream download(String fileId) {
        return spans.apply("download").during(() -> client.get().download(fileId));
    }

    private CallInterceptor interceptor() {
        return EphemeralCalls.answering(
                boundTo == null
                        ? UpdateOrigin.ephemeralCause(TelegramAdapter.PLATFORM, UpdateReader::single)
                        : boundTo.ephemeralCause());
    }
}
