package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.internal.CallbackPool;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.internal.StagingWriter;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.time.LifecycleClock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the outboxes of one bot share.
 *
 * @param threads apart from the handlers' workers, which may all be waiting for a message
 * @param callbacks runs the application's code, and calls on the storage
 * @param transactions gives the current thread's transaction, or null outside one
 * @param chatCapacity how many messages may wait in a chat before an update's replies are refused
 */
public record OutboxParts(
        Storage storage,
        CircuitBreaker breaker,
        StagingWriter staging,
        QueueThreads threads,
        CallbackPool callbacks,
        LifecycleBus bus,
        BotMonitor monitor,
        Supplier<@Nullable CallerTransaction> transactions,
        int chatCapacity) {

    LifecycleClock clock() {
        return bus.clock();
    }
}
