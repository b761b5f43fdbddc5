package dev.lifecycle.bot.message;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A key of a keyboard that takes the place of the user's own. Unlike a {@link Button} it makes the user send a message. Telegram
 * allows all but text keys in private chats only.
 *
 * @param url set for a web app, and for nothing else
 */
public record ReplyKey(String label, Kind kind, @Nullable URI url) {

    /** What a key sends. */
    public enum Kind {
        TEXT,
        CONTACT,
        LOCATION,
        WEB_APP
    }

    /** Refuses an empty label and an unusable URL. */
    public ReplyKey {
        ReplyRules.label(label);
        if ((url != null) != (kind == Kind.WEB_APP)) {
            throw new IllegalArgumentException("A web app's key has a URL, and no other key has");
        }
        if (url != null) {
            ReplyRules.webApp(url);
        }
    }

    /** A key that sends its label. */
    public static ReplyKey of(String label) {
        return new ReplyKey(label, Kind.TEXT, null);
    }

    /** A key that sends the user's phone number, as a {@link Content.Contact}. */
    public static ReplyKey contact(String label) {
        return new ReplyKey(label, Kind.CONTACT, null);
    }

    /** A key that sends where the user is, as a {@link Content.Location}. */
    public static ReplyKey location(String label) {
        return new ReplyKey(label, Kind.LOCATION, null);
    }

    /** A key that opens a web app, which can send a message with its data. */
    public static ReplyKey webApp(String label, URI url) {
        return new ReplyKey(label, Kind.WEB_APP, url);
    }
}
