package dev.lifecycle.queue.internal;

/** How a job has finished. */
public enum Ending {
    DONE,
    CANCELLED,
    /** Its entry is kept among the failed ones. */
    FAILED,
    /** Another process has finished its entry in the meantime. */
    DUPLICATE
}
