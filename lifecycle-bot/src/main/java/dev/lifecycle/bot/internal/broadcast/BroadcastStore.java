package dev.lifecycle.bot.internal.broadcast;

import dev.lifecycle.queue.spi.FinishEffect;
import java.util.function.Consumer;
import java.util.function.Function;

/** A storage that keeps broadcasts. Its queues write a {@link Change} with an entry's finish. Thread-safe. */
public interface BroadcastStore {

    /** Work on an account's broadcasts. After a failed commit it runs again. */
    record Change(String account, Consumer<BroadcastTables> work) implements FinishEffect {}

    /** Runs one transaction on the account's broadcasts. Work that throws must do so before it changes anything. */
    <T> T onBroadcasts(String account, Function<BroadcastTables, T> work);
}
