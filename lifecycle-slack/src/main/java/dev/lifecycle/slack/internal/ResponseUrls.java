package dev.lifecycle.slack.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The response URLs of the latest commands and presses. They are credentials, so they are kept here and not in the stored updates,
 * which operators can read. Thread-safe.
 */
public final class ResponseUrls {

    private static final int CAPACITY = 2000;

    @GuardedBy("this")
    private final Map<String, String> byUpdate = new LinkedHashMap<>();

    synchronized void put(String updateId, String url) {
        byUpdate.put(updateId, url);
        if (byUpdate.size() > CAPACITY) {
            byUpdate.remove(byUpdate.keySet().iterator().next());
        }
    }

    synchronized @Nullable String of(@Nullable IncomingUpdate cause) {
        return cause == null ? null : byUpdate.get(cause.id());
    }
}
