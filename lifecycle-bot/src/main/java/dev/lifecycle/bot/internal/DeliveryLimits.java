package dev.lifecycle.bot.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of one account's delivery.
 *
 * @param queueCapacity how many updates memory holds
 * @param inboxCapacity how many the inbox holds before intake pauses
 * @param handlerTimeout when a running handler is ended; null for never
 */
public record DeliveryLimits(
        int queueCapacity, long inboxCapacity, @Nullable Duration handlerTimeout) {}
