package dev.lifecycle.queue;

/** What a durable queue, such as an account's inbox, is doing in this process. */
public enum QueueState {
    /** It is not running. */
    CLOSED,
    /** Another process holds its lock. */
    STANDING_BY,
    /** This process holds the lock, and works. */
    ACTIVE,
    /** Entries wait, and for 30 s none could start, as handlers that do not end have all the workers or all the memory. */
    STALLED,
    /** It holds as many entries as it may, so it takes no more. */
    FULL,
    /** The storage cannot be used, so nothing is taken in or started. */
    UNREACHABLE
}
