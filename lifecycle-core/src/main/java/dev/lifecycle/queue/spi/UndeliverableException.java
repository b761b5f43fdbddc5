package dev.lifecycle.queue.spi;

/**
 * The type of error with which a message is kept if its recipient has blocked the bot or is gone. No operator can cure that, and such
 * messages never stop coming, so they are deleted after {@link QueueStore#FAILED_RETENTION}.
 */
public final class UndeliverableException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates one with the message of the platform's refusal. */
    public UndeliverableException(Throwable refusal) {
        super(refusal.getMessage(), refusal);
    }
}
