package dev.lifecycle.events.internal;

import dev.lifecycle.queue.QueueState;
import dev.lifecycle.queue.spi.QueueBacklog;
import java.util.List;

/**
 * One queue of events or schedules.
 *
 * @param state in this process; {@code CLOSED} if it has none of the queue's handlers
 * @param waiting how many entries this process has found that it cannot handle
 * @param missing what it lacks for those, as each stands in a sentence
 */
public record EventQueueStatus(QueueBacklog backlog, QueueState state, long waiting, List<String> missing) {}
