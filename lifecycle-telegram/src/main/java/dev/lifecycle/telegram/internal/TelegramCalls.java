package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.adapter.CallSender;
import dev.lifecycle.bot.adapter.EncodedCall;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.CallPolicy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;

/** Puts any {@code telegrambots-meta} method into the form that the outbox stores, and sends that. */
public record TelegramCalls(BotApiClient client) implements CallSender {

    @Override
    public EncodedCall encode(Object method) {
        if (!(method instanceof PartialBotApiMethod<?> call)) {
            throw new IllegalArgumentException("A " + method.getClass().getName()
                    + " is no Bot API method. Give a method such as SendDice, or text, or a Reply.");
        }
        return client.encode(call);
    }

    @Override
    public CompletableFuture<byte[]> trySend(EncodedCall call, Duration patience) {
        return SendFailures.orDeferred(client.deliver(call, CallPolicy.unlessDelayedBeyond(patience)));
    }

    @Override
    public CompletableFuture<byte[]> send(EncodedCall call, SendTerms terms) {
        return SendFailures.orDeferred(client.deliver(call, CallPolicy.of(terms)));
    }

    @Override
    public Object resultOf(Object method, byte[] answer) {
        return client.decode((PartialBotApiMethod<?>) method, answer);
    }
}
