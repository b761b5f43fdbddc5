package dev.lifecycle.bot.adapter;

/**
 * Says that {@link Adapter#trySend} or a {@linkplain SendTerms recall} left a message unsent, because it must wait for a flood limit or an outage. No
 * request for it is under way or will follow, so sending it later repeats it no more than {@link Adapter#send} would.
 */
public final class SendDeferredException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates one for that flood limit or outage. The cause must hold no secret. */
    public SendDeferredException(Throwable cause) {
        super("The message must wait: " + cause.getMessage(), cause, false, false);
    }
}
