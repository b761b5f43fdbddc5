package dev.lifecycle.telegram.internal.client;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The groups most recently found to have become supergroups. Confined to the I/O thread. */
final class ChatMigrations {

    private static final int KEPT = 10_000;

    /** The least recently used comes first. */
    private final Map<Object, Long> newIds = new LinkedHashMap<>(16, 0.75f, true);

    void add(Object chat, long newChatId) {
        newIds.put(chat, newChatId);
        if (newIds.size() > KEPT) {
            newIds.remove(newIds.keySet().iterator().next());
        }
    }

    @Nullable
    Long newIdOf(@Nullable Object chat) {
        return newIds.get(chat);
    }
}
