package dev.lifecycle.bot.delivery;

import dev.lifecycle.queue.QueueState;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * An account's inbox at one moment.
 *
 * @param stored the unfinished updates
 * @param inMemory those of them that are running or queued for a worker
 * @param oldestAge how long ago the oldest arrived; zero with none
 * @param outcomes how many updates have ended in each way in this run
 * @param slow the names of the handlers and hooks that have been running for more than 30 s, each once
 */
public record InboxStatus(
        QueueState state,
        long stored,
        int inMemory,
        Duration oldestAge,
        Map<Outcome, Long> outcomes,
        List<String> slow) {

    /** Creates one in which nothing is slow. */
    public InboxStatus(QueueState state, long stored, int inMemory, Duration oldestAge, Map<Outcome, Long> outcomes) {
        this(state, stored, inMemory, oldestAge, outcomes, List.of());
    }
}
