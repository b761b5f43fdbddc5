package dev.lifecycle.bot.message;

import java.util.concurrent.CancellationException;

/** The bot has stopped before it learnt a message's fate. The message is stored and will be sent, so do not send it again. */
public final class SendPendingException extends CancellationException {

    private static final long serialVersionUID = 1L;

    /** Creates one. */
    public SendPendingException() {
        super("The bot has stopped. The message is stored, and the next process that runs the outbox sends it.");
    }
}
