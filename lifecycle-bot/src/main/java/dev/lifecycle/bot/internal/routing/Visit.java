package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.adapter.IncomingUpdate.MessageStamp;
import dev.lifecycle.bot.message.ButtonPayload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One stay of a session at a step. It begins with any move that comes to the step, and lasts through any number of
 * {@code Move.stay}. Buttons and failed updates belong to a visit, so they cannot answer a later question.
 *
 * @param tokens the step tokens of its buttons, of which the first identifies it
 * @param needsToken whether it refuses a press with no token, as that may be the second tap of the one that began it
 * @param since the message that was sent or pressed to begin it
 */
public record Visit(
        List<Integer> tokens, boolean needsToken, @Nullable MessageStamp since) {

    /** That of a session which was stored before sessions had visits. */
    public static final Visit UNKNOWN = new Visit(List.of(0), false, null);

    private static final int MOST_TOKENS = 64;

    /** Takes a copy of the tokens. */
    public Visit {
        tokens = List.copyOf(tokens);
    }

    /** The token of the update that began it. */
    public int id() {
        return tokens.get(0);
    }

    /** This visit with one more token. Past the limit, the oldest but for the id is forgotten. */
    public Visit with(int token) {
        List<Integer> more = new ArrayList<>(tokens);
        more.add(token);
        if (more.size() > MOST_TOKENS) {
            more.remove(1);
        }
        return new Visit(more, needsToken, since);
    }

    /** A button that was made by hand or sent by a {@code Messenger} has no token, and goes by the age of its message. */
    boolean accepts(ButtonPayload pressed, @Nullable MessageStamp message) {
        return pressed.stepToken() == 0 ? !needsToken && !isOlder(message) : tokens.contains(pressed.stepToken());
    }

    /** An edit in the very second in which the visit began may be the step's own question. */
    private boolean isOlder(@Nullable MessageStamp message) {
        return message != null
                && since != null
                && message.number() <= since.number()
                && (!message.edited() || message.changedAtSeconds() < since.changedAtSeconds());
    }
}
