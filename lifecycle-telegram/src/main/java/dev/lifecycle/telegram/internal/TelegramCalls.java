package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.adapter.CallSender;
import dev.lifecycle.bot.adapter.EncodedCall;
import dev.lifecycle.bot.adapter.IncomingUpdate;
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
    public EncodedCall encodeAnswer(Object method, IncomingUpdate cause) {
        return EphemeralCalls.inAnswerTo(cause, encode(method));
    }

    @Override
    public CompletableFuture<byte[]> trySend(EncodedCall call, Duration patience) {
        return deliver(call, CallPolicy.unlessDelayedBeyond(patience));
    }

    @Override
    public CompletableFuture<byte[]> send(EncodedCall call, SendTerms terms) {
        return deliver(call, CallPolicy.of(terms));
    }

    @Override
    public Object resultOf(Object method, byte[] answer) {
        return client.decode((PartialBotApiMethod<?>) method, answer);
    }

    private CompletableFuture<byte[]> deliver(EncodedCall call, CallPolicy policy) {
        EncodedCall late = EphemeralCalls.asAdministrators(call);
        CompletableFuture<byte[]> first = client.deliver(call, policy);
        return SendFailures.orDeferred(
                late == null ? first : MessageCalls.orIfRefused(first, () -> client.deliver(late, policy)));
    }
}
