package dev.lifecycle.bot.adapter;

/**
 * Says that {@link Adapter#trySend} or a {@linkplain SendTerms recall} left a message unsent, because it must wait for a flood limit or an outage. No
 * request for it is under way or will follow, so sending it later repeats it no more than {@link Adapter#send} would.
 */
public final class SendDeferredException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final boolean chatAway;

    /** Creates one for that flood limit or outage. The cause must hold no secret. */
    public SendDeferredException(Throwable cause) {
        super("The message must wait: " + cause.getMessage(), cause, false, false);
        this.chatAway = false;
    }

    private SendDeferredException() {
        super("The message must wait: its chat is away", null, false, false);
        this.chatAway = true;
    }

    /**
     * Says that nobody is there to take the message, as when a web page is closed. Any send may fail with it, if the adapter has an
     * {@link Adapter#awayTimeout()}. The chat's messages then wait in the storage, and take no memory, until {@link
     * Intake#chatReturned}.
     */
    public static SendDeferredException chatAway() {
        return new SendDeferredException();
    }

    /** Whether it was made by {@link #chatAway()}. */
    public boolean isChatAway() {
        return chatAway;
    }
}
