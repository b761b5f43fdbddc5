package dev.lifecycle.bot;

/** A bot was run a second time. */
public final class BotAlreadyRunException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    /** Creates one with a message that says what to do. */
    public BotAlreadyRunException() {
        super("This bot has already been run or closed. A bot is single-use: create a new one.");
    }
}
