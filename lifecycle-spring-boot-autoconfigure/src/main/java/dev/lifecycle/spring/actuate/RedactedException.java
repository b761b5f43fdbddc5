package dev.lifecycle.spring.actuate;

/** A failure's type and stack trace, without its message and causes, which may quote a user. */
final class RedactedException extends Exception {

    private static final long serialVersionUID = 1;

    RedactedException(Throwable failure) {
        super(failure.getClass().getName());
        setStackTrace(failure.getStackTrace());
    }
}
