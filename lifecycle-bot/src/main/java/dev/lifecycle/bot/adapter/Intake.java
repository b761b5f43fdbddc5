package dev.lifecycle.bot.adapter;

import dev.lifecycle.bot.message.Chat;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The bot's side of an adapter: where updates go. Thread-safe; no call blocks. */
public interface Intake {

    /**
     * Hands over updates in their order of arrival. Redeliveries are recognised and dropped.
     *
     * @return completes when the updates are safe, and only then may they be confirmed to the platform: when they are stored,
     *     or with a storage in memory when they are finished (but see {@link Adapter#acknowledgesOnArrival}). It fails while
     *     the bot stands by or stops, or while its inbox is full or unreachable; offer them again later. It completes on
     *     the inbox's thread, which must not be blocked.
     */
    CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates);

    /**
     * Completes when this process should fetch updates, which is usually at once. Of several processes only the holder
     * of the account's lock should. An adapter that is handed its updates, as by a webhook, need not ask.
     */
    CompletableFuture<Void> whenOpen();

    /**
     * Completes when this process does not hold the account's lock, or cannot tell whether it does; at once if that is so now. A
     * full inbox is no such case. Close a connection that would take updates away from the lock's holder, and ask {@link
     * #whenOpen} again. It completes on a thread that must not be blocked.
     */
    default CompletableFuture<Void> whenLockLost() {
        return new CompletableFuture<>();
    }

    /**
     * Has the messages sent that wait for a chat which was {@linkplain SendDeferredException#chatAway() away}. Call it each time
     * that the chat becomes reachable, once sends to it would succeed. It costs one small write.
     */
    default void chatReturned(Chat chat) {}

    /** Reports that the platform is reachable again. Only a change is passed on. */
    void online();

    /** Reports that updates cannot be received. Only a change is passed on. The cause must hold no secret. */
    void offline(Throwable cause);
}
