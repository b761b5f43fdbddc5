package dev.lifecycle.bot;

import dev.lifecycle.bot.delivery.InboxStatus;
import org.jspecify.annotations.Nullable;

/**
 * One of a bot's accounts at one moment.
 *
 * @param status as in {@code adapter.status.change}, or {@code new} before the run
 * @param online whether the platform can be reached
 * @param problem why it cannot, or why the adapter did not start
 */
public record AccountStatus(
        String name,
        String platform,
        String accountId,
        String status,
        boolean online,
        @Nullable Throwable problem,
        InboxStatus inbox) {}
