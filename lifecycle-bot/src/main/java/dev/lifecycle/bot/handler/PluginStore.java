package dev.lifecycle.bot.handler;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.internal.CircuitBreaker;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's texts by key, kept in the bot's storage and shared by its accounts. Thread-safe. Each call blocks, commits by
 * itself, and throws {@link StorageException} while the storage is unreachable.
 */
public final class PluginStore {

    /** PostgreSQL cannot index much longer keys. */
    private static final int LONGEST_KEY = 512;

    private final PluginValues values;
    private final CircuitBreaker guard;
    private final String space;

    PluginStore(PluginValues values, CircuitBreaker guard, String plugin) {
        this.values = values;
        this.guard = guard;
        this.space = plugin;
    }

    /** The value of the key. */
    public Optional<String> get(String key) {
        return guard.call(() -> Optional.ofNullable(values.store().get(space, key)));
    }

    /**
     * Stores the value.
     *
     * @throws IllegalArgumentException if the key is longer than 512 characters
     */
    public void put(String key, String value) {
        if (key.length() > LONGEST_KEY) {
            throw new IllegalArgumentException(
                    "A key has at most %d characters, not %d".formatted(LONGEST_KEY, key.length()));
        }
        set(key, requireNonNull(value));
    }

    /** Removes the key, if it is there. */
    public void remove(String key) {
        set(key, null);
    }

    /** The entries whose key starts with the prefix, sorted by key. */
    public Map<String, String> list(String prefix) {
        return guard.call(() -> values.store().list(space, prefix));
    }

    private void set(String key, @Nullable String value) {
        guard.call(() -> {
            values.store().set(space, key, value);
            return true;
        });
    }
}
