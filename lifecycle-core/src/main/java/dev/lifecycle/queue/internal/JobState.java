package dev.lifecycle.queue.internal;

/** Where a {@link Job} is in its life. The architecture page of the manual names the thread of each transition. */
public enum JobState {
    /** In memory, behind the earlier jobs of its lane or waiting for a worker. */
    QUEUED,
    /** On a worker, finding its handler and what that needs. */
    PREPARING,
    /** Waiting, with no worker, for something that its handler needs. */
    BLOCKED,
    /** In its handler, or waiting for the future that the handler returned. */
    HANDLING,
    /** Its handler has ended, and what that began is still under way, such as a reply. */
    SETTLING,
    /** Waiting to run again. It keeps its lane. */
    BACKING_OFF,
    /** Ended. The next commit deletes its entry. */
    FINISHED,
    /** Taken out of memory before it started. Its entry stays stored. */
    WITHDRAWN,
    /** Given up by a stop after it had started. Its entry stays stored, marked as a possible repeat. */
    ABANDONED;

    boolean leadsTo(JobState next) {
        boolean ends = next == FINISHED || next == ABANDONED;
        return switch (this) {
            case QUEUED -> next == PREPARING || next == WITHDRAWN || next == FINISHED;
            case PREPARING -> ends || next == BLOCKED || next == HANDLING || next == SETTLING;
            case BLOCKED, BACKING_OFF -> ends || next == PREPARING;
            case HANDLING -> ends || next == SETTLING;
            case SETTLING -> ends || next == BACKING_OFF;
            case FINISHED, WITHDRAWN, ABANDONED -> false;
        };
    }

    /** Whether the application's code may be running for the job, so that it can be timed and interrupted. */
    public boolean isRunning() {
        return this == PREPARING || this == HANDLING;
    }

    /** Whether the job waits with none of the application's code under way, so that it can simply be finished. */
    public boolean isWaiting() {
        return this == QUEUED || this == BLOCKED || this == BACKING_OFF;
    }
}
