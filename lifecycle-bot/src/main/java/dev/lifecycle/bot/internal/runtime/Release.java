package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.internal.Deadline;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Releases what a stopped bot holds, each part even if another throws. */
record Release(BotParts parts) {

    private static final Logger log = LoggerFactory.getLogger(Release.class);

    void run(boolean ownsBus) {
        attempt("plugins", parts.handlers()::closePlugins);
        // Waits for messages that were sent after the drain, such as from a plugin's onClose.
        Deadline.in(parts.drainTimeout().dividedBy(5))
                .await(BotParts.all(parts.accounts(), account -> account.outbox.whenSettled()));
        for (Account account : parts.enabledAccounts()) {
            int unsent = account.outbox.close();
            if (unsent > 0) {
                log.warn("Closed adapter {} with {} messages unsent", account.adapter.name(), unsent);
            }
            attempt("adapter " + account.adapter.name(), account.adapter::close);
            // Stopping an adapter removes its handlers, but one that was opened and never started was not stopped.
            BusContainer.closeAtShutdown(parts.bus().owner(account.adapter.name()));
        }
        attempt("storage", parts.storage()::close);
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
