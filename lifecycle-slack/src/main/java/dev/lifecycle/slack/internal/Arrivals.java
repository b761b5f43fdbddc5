package dev.lifecycle.slack.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns Slack's payloads, from a socket or a request, into the updates that the bot wants. Thread-safe. */
public final class Arrivals {

    private static final Set<String> CREDENTIALS =
            Set.of("token", "response_url", "response_urls", "bot_access_token", "interactor");

    private final ResponseUrls responseUrls;
    private volatile String botUserId = "";
    private volatile Set<String> wanted = Set.of();

    public Arrivals(ResponseUrls responseUrls) {
        this.responseUrls = responseUrls;
    }

    public void identify(String userId) {
        botUserId = userId;
    }

    public void want(Set<String> updateTypes) {
        wanted = Set.copyOf(updateTypes);
    }

    /** The update, or null if the payload only needs its acknowledgement. It removes the credentials from the payload. */
    @Nullable
    SlackUpdate read(JsonObject payload) {
        String responseUrl = SlackJson.text(payload, "response_url");
        removeCredentials(payload);
        var update = new SlackUpdate(payload, botUserId);
        if (update.isNoise() || !wanted.contains(update.type())) {
            return null;
        }
        if (!responseUrl.isEmpty()) {
            responseUrls.put(update.id(), responseUrl);
        }
        return update;
    }

    private static void removeCredentials(JsonElement json) {
        if (json instanceof JsonObject object) {
            CREDENTIALS.forEach(object::remove);
            object.asMap().values().forEach(Arrivals::removeCredentials);
        } else if (json instanceof JsonArray array) {
            array.forEach(Arrivals::removeCredentials);
        }
    }
}
