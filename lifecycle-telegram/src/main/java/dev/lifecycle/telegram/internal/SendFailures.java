package dev.lifecycle.telegram.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.telegram.client.TelegramException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tells the bot what the failure of a send means. */
public final class SendFailures {

    /** Telegram tells these cases apart only by its words. */
    private static final List<String> BLOCKED = List.of("blocked by the user", "can't initiate conversation");

    private static final List<String> GONE =
            List.of("deactivated", "kicked", "not a member", "was deleted", "chat not found", "user not found");

    private SendFailures() {}

    /** The same call, which fails with a {@link SendDeferredException} where it gave up because it would have had to wait. */
    static <T> CompletableFuture<T> orDeferred(CompletableFuture<T> call) {
        return Futures.then(
                call,
                (result, failure) -> mustWait(failure)
                        ? CompletableFuture.failedFuture(new SendDeferredException(requireNonNull(failure)))
                        : call);
    }

    static boolean mustWait(@Nullable Throwable failure) {
        return failure instanceof TelegramException.RateLimited
                || failure instanceof TelegramException.Unreachable
                || failure instanceof TelegramException.Unauthorized;
    }

    /** As {@link Adapter#reasonOf}. */
    public static MessageFailed.Reason reasonOf(Throwable failure) {
        if (failure instanceof TelegramException.TimedOut || failure instanceof TelegramException.Aborted) {
            return MessageFailed.Reason.UNKNOWN_FATE;
        }
        String description = failure instanceof TelegramException refusal ? refusal.description() : "";
        if (BLOCKED.stream().anyMatch(description::contains)) {
            return MessageFailed.Reason.BLOCKED;
        }
        return GONE.stream().anyMatch(description::contains)
                ? MessageFailed.Reason.CHAT_GONE
                : MessageFailed.Reason.REFUSED;
    }
}
