package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.queue.internal.QueueLimits;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.internal.StagingWriter;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;

/**
 * What the inboxes of one account are made of.
 *
 * @param drainTimeout how long a running handler may keep an inbox from being given up
 */
public record InboxParts(
        Adapter adapter,
        Storage storage,
        CircuitBreaker breaker,
        StagingWriter staging,
        UpdateProcessor processor,
        QueueThreads workers,
        QueueLimits limits,
        Duration drainTimeout,
        LifecycleClock clock) {}
