package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.message.Text;

/**
 * A reply that the user sees while it is being written, such as a model's answer. Pushes are coalesced to what the
 * platform allows, and text past its length limit goes on in a new message. Thread-safe.
 *
 * <p>It is finished when its handler ends, in whatever way, so what the user has seen stays.
 */
public interface Draft {

    /** Adds text, and returns at once. After the finish it does nothing. */
    Draft push(String more);

    /**
     * Adds text with its formatting. Pieces of {@link Text#markdown} that follow each other are read as one document, so
     * they may be cut anywhere.
     */
    Draft push(Text more);

    /** Sends the text so far as a real message. Further calls do nothing. */
    void finish();
}
