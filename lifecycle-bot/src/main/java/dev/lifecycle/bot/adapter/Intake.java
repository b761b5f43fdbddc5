package dev.lifecycle.bot.adapter;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The bot's side of an adapter: where updates go. Thread-safe; no call blocks. */
public interface Intake {

    /**
     * Hands over updates in their order of arrival. Redeliveries are recognised and dropped.
     *
     * @return completes when the updates are safe, and only then may they be confirmed to the platform. It fails while
     *     the bot stands by or stops, or while its inbox is full or unreachable; offer them again later. It completes on
     *     the inbox's thread, which must not be blocked.
     */
    CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates);

    /**
     * Completes when this process should fetch updates, which is usually at once. Of several processes only the holder
     * of the account's lock should. An adapter that is handed its updates, as by a webhook, need not ask.
     */
    CompletableFuture<Void> whenOpen();

    /** Reports that the platform is reachable again. Only a change is passed on. */
    void online();

    /** Reports that updates cannot be received. Only a change is passed on. The cause must hold no secret. */
    void offline(Throwable cause);
}
