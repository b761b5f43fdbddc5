package dev.lifecycle.bot.message;

import org.jspecify.annotations.Nullable;

/** A message that the platform has accepted. */
public interface SentMessage {

    /** The platform's id for it. */
    String id();

    /** The platform's copy of its file, which can be sent again without an upload. Null if there is none, or it is not known here. */
    default @Nullable Media media() {
        return null;
    }
}
