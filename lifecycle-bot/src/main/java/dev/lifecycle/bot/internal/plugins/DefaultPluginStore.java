package dev.lifecycle.bot.internal.plugins;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.handler.PluginStore;
import dev.lifecycle.database.internal.CircuitBreaker;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plugin's values in the bot's storage. Thread-safe. */
public final class DefaultPluginStore implements PluginStore {

    /** PostgreSQL cannot index much longer keys. */
    private static final int LONGEST_KEY = 512;

    private final PluginValues values;
    private final CircuitBreaker breaker;
    private final String space;

    public DefaultPluginStore(PluginValues values, CircuitBreaker breaker, String plugin) {
        this.values = values;
        this.breaker = breaker;
        this.space = plugin;
    }

    @Override
    public Optional<String> get(String key) {
        return breaker.call(() -> Optional.ofNullable(values.store().get(space, key)));
    }

    @Override
    public void put(String key, String value) {
        if (key.length() > LONGEST_KEY) {
            throw new IllegalArgumentException(
                    "A key has at most %d characters, not %d".formatted(LONGEST_KEY, key.length()));
        }
        set(key, requireNonNull(value));
    }

    @Override
    public void remove(String key) {
        set(key, null);
    }

    @Override
    public Map<String, String> list(String prefix) {
        return breaker.call(() -> values.store().list(space, prefix));
    }

    private void set(String key, @Nullable String value) {
        breaker.call(() -> {
            values.store().set(space, key, value);
            return true;
        });
    }
}
