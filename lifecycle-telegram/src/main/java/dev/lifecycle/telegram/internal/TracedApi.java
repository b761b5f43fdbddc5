package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.telegram.client.TelegramApi;
import java.io.InputStream;
import java.io.Serializable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;

/**
 * The client as applications get it. It traces each call, and has no {@code close} that a container could call too early.
 *
 * @param spans begins the span of a call, given its method
 */
public record TracedApi(Supplier<TelegramApi> client, Function<String, Span> spans) implements TelegramApi {

    /** The same API, with each call's span a child of that update's, whichever thread makes the call. */
    public TracedApi within(UpdateScope update) {
        return new TracedApi(client, method -> {
            try (Span.Scope ignored = update.isTraced() ? update.enter() : Span.Scope.NONE) {
                return spans.apply(method);
            }
        });
    }

    @Override
    public <T extends Serializable> T execute(PartialBotApiMethod<T> method) {
        return spans.apply(method.getMethod()).during(() -> client.get().execute(method));
    }

    @Override
    public <T extends Serializable> CompletableFuture<T> executeAsync(PartialBotApiMethod<T> method) {
        return spans.apply(method.getMethod()).until(() -> client.get().executeAsync(method));
    }

    @Override
    public InputStream download(String fileId) {
        return spans.apply("download").during(() -> client.get().download(fileId));
    }
}
