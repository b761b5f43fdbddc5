package dev.lifecycle.bot.adapter;

import org.jspecify.annotations.Nullable;

/**
 * Says that {@link Adapter#trySend} or a {@linkplain SendTerms recall} left a message unsent, because it must wait for a flood limit or an outage. No
 * request for it is under way or will follow, so sending it later repeats it no more than {@link Adapter#send} would.
 */
public final class SendDeferredException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final boolean chatAway;
    private final transient @Nullable SendProgress progress;

    /** Creates one for that flood limit or outage. The cause must hold no secret. */
    public SendDeferredException(Throwable cause) {
        this(cause, null);
    }

    /** Creates one for a message of which some parts have gone. The bot gives that progress back with the next attempt. */
    public SendDeferredException(Throwable cause, @Nullable SendProgress progress) {
        super("The message must wait: " + cause.getMessage(), cause, false, false);
        this.chatAway = false;
        this.progress = progress;
    }

    private SendDeferredException() {
        super("The message must wait: its chat is away", null, false, false);
        this.chatAway = true;
        this.progress = null;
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

    /** How far the message has got; null if no further than before the attempt. */
    public @Nullable SendProgress progress() {
        return progress;
    }
}
