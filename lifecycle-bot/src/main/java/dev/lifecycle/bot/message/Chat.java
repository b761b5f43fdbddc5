package dev.lifecycle.bot.message;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A conversation on a platform.
 *
 * @param type null where only the id is known
 */
public record Chat(String id, @Nullable Type type) {

    /** Who can be in a chat. */
    public enum Type {
        PRIVATE,
        GROUP,
        CHANNEL
    }

    /** The chat with that id. */
    public static Chat of(String id) {
        return new Chat(id, null);
    }

    /** The type as the hooks spell it: {@code private}, {@code group} or {@code channel}. */
    public @Nullable String detailType() {
        return type == null ? null : type.name().toLowerCase(Locale.ROOT);
    }
}
