package dev.lifecycle.bot.store;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One account's texts, by space and key. Thread-safe. A call never joins a transaction of the application. Any call can throw {@link StorageException}, or {@link WriteRejectedException} for a value that the database refuses. */
public interface ValueStore {

    /** The value, or null. */
    @Nullable
    String get(String space, String key);

    /** Commits the value; null removes it. */
    void set(String space, String key, @Nullable String value);

    /** The entries whose key starts with the prefix. */
    Map<String, String> list(String space, String prefix);

    /** The sessions that the inbox has committed under any of the keys, of which there is at least one. */
    Map<String, Session> sessions(List<String> keys);

    /** Ends all of the account's committed sessions, as between two tests. Call it while no update is running. */
    void clearSessions();
}
