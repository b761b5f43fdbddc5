package dev.lifecycle.telegram;

import dev.lifecycle.bot.message.Sender;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Telegram has told a Mini App about its launch, after {@link TelegramAdapter#checkInitData} has found it genuine.
 *
 * @param user who opened the app; null where Telegram does not tell
 * @param fields all signed fields, decoded, such as {@code query_id} and {@code chat_type}
 */
public record InitData(@Nullable Sender user, Instant issuedAt, Map<String, String> fields) {

    /** Says why the data cannot be trusted. Answer the app's request with 401. */
    public static final class RejectedException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        /** Creates one for that reason. */
        public RejectedException(String reason) {
            super("The Mini App's initData is rejected: " + reason);
        }
    }

    /** Takes a copy of the fields. */
    public InitData {
        fields = Map.copyOf(fields);
    }

    /** The payload of the link that opened the app, or null. */
    public @Nullable String startParameter() {
        return fields.get("start_param");
    }
}
