package dev.lifecycle.bot.message;

import dev.lifecycle.hooks.MessageFailed;

/**
 * A message has failed, and there is no exception of the platform's to tell why: the bot itself gave the message up, or
 * another process was sending it.
 */
public final class SendFailedException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final MessageFailed.Reason reason;

    /** Creates one with that reason and description. */
    public SendFailedException(MessageFailed.Reason reason, String description) {
        super(description, null, true, false);
        this.reason = reason;
    }

    /** Why it has failed. */
    public MessageFailed.Reason reason() {
        return reason;
    }
}
