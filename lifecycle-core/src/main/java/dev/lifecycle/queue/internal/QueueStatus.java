package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.QueueState;
import java.time.Duration;

/**
 * A queue as of its last commit.
 *
 * @param stored the unfinished entries
 * @param inMemory those of them that are jobs
 * @param oldestAge how long ago the oldest of those arrived; zero with none
 */
public record QueueStatus(QueueState state, long stored, int inMemory, Duration oldestAge) {}
