package dev.lifecycle.telegram;

import java.net.URI;
import java.util.regex.Pattern;

/**
 * Makes the links that open a bot with a payload. A payload is made of {@code A-Z a-z 0-9 _ -}; any other throws an
 * {@link IllegalArgumentException}, since Telegram would drop it. Anyone can edit a link, so check a payload as you would
 * typed text. Immutable.
 */
public final class DeepLinks {

    private static final Pattern PAYLOAD = Pattern.compile("[A-Za-z0-9_-]+");

    private final String username;

    DeepLinks(String username) {
        this.username = username;
    }

    /** Opens the private chat. The payload, of up to 64 characters, becomes the argument of {@code /start}. */
    public URI start(String payload) {
        return link("start", payload, 64);
    }

    /** Adds the bot to a group that the user chooses. The payload arrives there as for {@link #start}. */
    public URI startInGroup(String payload) {
        return link("startgroup", payload, 64);
    }

    /** Opens the bot's main Mini App. The payload, of up to 512 characters, is its {@link InitData#startParameter()}. */
    public URI startApp(String payload) {
        return link("startapp", payload, 512);
    }

    private URI link(String parameter, String payload, int longest) {
        if (payload.length() > longest || !PAYLOAD.matcher(payload).matches()) {
            throw new IllegalArgumentException(
                    "A link's payload must be 1 to %d of A-Z, a-z, 0-9, _ and -. Pass an id, or unpadded URL-safe Base64."
                            .formatted(longest));
        }
        return URI.create("https://t.me/" + username + "?" + parameter + "=" + payload);
    }
}
