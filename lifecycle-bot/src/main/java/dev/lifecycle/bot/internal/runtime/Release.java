package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.internal.Deadline;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Releases what a stopped bot holds, each part even if another throws. */
record Release(BotParts parts) {

    private static final Logger log = LoggerFactory.getLogger(Release.class);

    void run(boolean ownsBus) {
        attempt("plugins", parts.handlers()::closePlugins);
        // Waits for messages that were sent after the drain, such as from a plugin's onClose.
        Deadline deadline = Deadline.in(parts.drainTimeout().dividedBy(5));
        deadline.await(CompletableFuture.allOf(
                BotParts.all(parts.accounts(), account -> account.outbox.whenSafe()),
                parts.staging().whenFlushed()));
        for (Account account : parts.enabledAccounts()) {
            int unsent = account.outbox.close(deadline);
            if (unsent > 0) {
                log.warn("Closed adapter {} with {} messages unsent", account.adapter.name(), unsent);
            }
            attempt("adapter " + account.adapter.name(), account.adapter::close);
            // Stopping an adapter removes its handlers, but one that was opened and never started was not stopped.
            BusContainer.closeAtShutdown(parts.bus().owner(account.adapter.name()));
        }
        parts.staging().close();
        attempt("storage", parts.storage()::close);
        parts.outboxes().threads().close();
        parts.workers().close();
        if (ownsBus) {
            attempt("bus", parts.bus()::close);
            parts.bus().clear();
        }
    }

    private static void attempt(String part, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error failure) {
            log.error("Could not close the bot's {}", part, failure);
        }
    }
}
