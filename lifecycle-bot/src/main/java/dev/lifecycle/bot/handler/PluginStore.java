package dev.lifecycle.bot.handler;

import dev.lifecycle.database.StorageException;
import java.util.Map;
import java.util.Optional;

/**
 * A plugin's texts by key, kept in the bot's storage and shared by its accounts. Thread-safe. Each call blocks, commits by
 * itself, and throws {@link StorageException} while the storage is unreachable.
 */
public interface PluginStore {

    /** The value of the key. */
    Optional<String> get(String key);

    /**
     * Stores the value.
     *
     * @throws IllegalArgumentException if the key is longer than 512 characters
     */
    void put(String key, String value);

    /** Removes the key, if it is there. */
    void remove(String key);

    /** The entries whose key starts with the prefix, sorted by key. */
    Map<String, String> list(String prefix);
}
