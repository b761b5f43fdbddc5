package dev.lifecycle.queue.internal;

/** Why a running job was told to end. */
public enum Interruption {
    /** A user has asked for it. The job counts as finished. */
    CANCELLED,
    /** It ran past its timeout. The job fails. */
    TIMED_OUT,
    /** The drain's deadline has passed. The entry stays stored, whatever the job does next. */
    ABANDONED
}
