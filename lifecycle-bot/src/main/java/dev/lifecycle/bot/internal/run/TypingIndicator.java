package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows that the bot is typing, from one call until its update's handler has ended. Thread-safe. */
final class TypingIndicator {

    private static final Logger log = LoggerFactory.getLogger(TypingIndicator.class);

    /** Telegram shows the indicator for 5 s. */
    private static final Duration INTERVAL = Duration.ofSeconds(4);

    private final AtomicBoolean started = new AtomicBoolean();
    private final AccountHandlers account;
    private volatile @Nullable CompletableFuture<Void> pause;
    private volatile boolean stopped;

    TypingIndicator(AccountHandlers account) {
        this.account = account;
    }

    void start(Chat chat, @Nullable IncomingUpdate cause) {
        if (!started.getAndSet(true)) {
            show(chat, cause);
        }
    }

    void stop() {
        stopped = true;
        CompletableFuture<Void> waiting = pause;
        if (waiting != null) {
            waiting.cancel(false);
        }
    }

    private void show(Chat chat, @Nullable IncomingUpdate cause) {
        if (stopped) {
            return;
        }
        account.adapter().showTyping(chat, cause).whenComplete((any, failure) -> {
            if (failure != null) {
                log.debug("Could not show that the bot is typing: {}", failure.toString());
            }
            CompletableFuture<Void> next = account.workers().after(INTERVAL);
            pause = next;
            next.thenRunAsync(() -> show(chat, cause), account.workers().callbacks());
        });
    }
}
