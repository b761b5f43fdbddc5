package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.internal.CircuitBreaker;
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
        CircuitBreaker guard,
        UpdateProcessor processor,
        Workers workers,
        DeliveryLimits limits,
        Duration drainTimeout,
        LifecycleClock clock) {}
