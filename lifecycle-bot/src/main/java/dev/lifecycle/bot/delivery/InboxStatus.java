package dev.lifecycle.bot.delivery;

import dev.lifecycle.queue.QueueState;
import java.time.Duration;
import java.util.Map;

/**
 * An account's inbox at one moment.
 *
 * @param stored the unfinished updates
 * @param inMemory those of them that are running or queued for a worker
 * @param oldestAge how long ago the oldest arrived; zero with none
 * @param outcomes how many updates have ended in each way in this run
 */
public record InboxStatus(
        QueueState state, long stored, int inMemory, Duration oldestAge, Map<Outcome, Long> outcomes) {}
