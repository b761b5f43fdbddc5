package dev.lifecycle.bot.internal.plugins;

import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds where a bot's plugins have their values. Each of its accounts records the place, so the values stay when
 * accounts are added, reordered or removed, and bots that share only a storage share none. Thread-safe.
 */
public final class PluginValues {

    private static final Logger log = LoggerFactory.getLogger(PluginValues.class);
    private static final String SPACE = "lifecycle plugins";
    private static final String KEPT_UNDER = "kept under";

    private final Storage storage;
    private final List<String> accounts;
    private volatile @Nullable ValueStore found;

    public PluginValues(Storage storage, List<String> accounts) {
        this.storage = storage;
        this.accounts = accounts;
    }

    /** Reaches the storage until it has succeeded once, so a bot that keeps no values opens none for them. */
    public ValueStore store() {
        ValueStore known = found;
        if (known == null) {
            known = storage.values(agreeOnPlace());
            found = known;
        }
        return known;
    }

    private String agreeOnPlace() {
        Map<String, String> recorded = new LinkedHashMap<>();
        for (String account : accounts) {
            recorded.computeIfAbsent(account, same -> storage.values(account).get(SPACE, KEPT_UNDER));
        }
        String place = recorded.values().stream().findFirst().orElse(accounts.get(0));
        for (String account : accounts) {
            if (!recorded.containsKey(account)) {
                storage.values(account).set(SPACE, KEPT_UNDER, place);
            } else if (!place.equals(recorded.get(account))) {
                log.warn(
                        "Plugins use the values kept under {}. The account {} has other values, from a bot of its own; "
                                + "put it first to use those.",
                        place,
                        account);
            }
        }
        return place;
    }
}
