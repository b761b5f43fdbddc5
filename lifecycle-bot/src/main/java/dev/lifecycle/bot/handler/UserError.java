package dev.lifecycle.bot.handler;

/**
 * An error that is meant for the user. Its message is sent through the bot's error template, and the update counts as
 * handled. The text of any other exception never reaches a user.
 */
public class UserError extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates one that shows the message. */
    public UserError(String message) {
        super(message);
    }
}
