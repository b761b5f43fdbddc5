package dev.lifecycle.bot.store;

import dev.lifecycle.database.StorageException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps scene sessions somewhere else than in the bot's storage. Thread-safe. A change is saved when its handler has
 * ended and before its update is finished, so after a crash that update may run again in the next step.
 *
 * <p>Throw {@link StorageException} for an outage, and the update waits for its end. When a chat's id changes, the bot keeps
 * the former id here too, as a session whose scene is empty.
 */
public interface SessionStore {

    /** The session under the key, or null. The bot passes over an expired one. */
    @Nullable
    Session find(String key);

    /** Keeps the session, at least until it expires; null removes the key. */
    void save(String key, @Nullable Session session);
}
