package dev.lifecycle.bot.message;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A conversation on a platform. All threads of a chat share its limits and the order of the bot's messages.
 *
 * @param type null where only the id is known
 * @param thread the part of the chat that a message goes to, such as a forum's topic; null for the chat itself
 */
public record Chat(String id, @Nullable Type type, @Nullable String thread) {

    /** Who can be in a chat. */
    public enum Type {
        PRIVATE,
        GROUP,
        CHANNEL
    }

    /** The chat itself, and no thread of it. */
    public Chat(String id, @Nullable Type type) {
        this(id, type, null);
    }

    /** The chat with that id. */
    public static Chat of(String id) {
        return new Chat(id, null);
    }

    /** That thread of the same chat; with null, the chat itself. */
    public Chat inThread(@Nullable String threadId) {
        return new Chat(id, type, threadId);
    }

    /** The type as the hooks spell it: {@code private}, {@code group} or {@code channel}. */
    public @Nullable String detailType() {
        return type == null ? null : type.name().toLowerCase(Locale.ROOT);
    }
}
