package dev.lifecycle.queue.spi;

/** While the connection was down, another process took the account's lock. */
public final class LockLostException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates one for the account. */
    public LockLostException(String account) {
        super("Another process has taken over the inbox of " + account);
    }
}
