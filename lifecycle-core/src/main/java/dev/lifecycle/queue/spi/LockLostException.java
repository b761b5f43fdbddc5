package dev.lifecycle.queue.spi;

/** While the connection was down, another process took the queue's lock. */
public final class LockLostException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates one for the queue. */
    public LockLostException(String queue) {
        super("Another process has taken over the queue " + queue);
    }
}
