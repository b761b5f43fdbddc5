package dev.lifecycle.bot.internal.monitor;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.internal.Baggage;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the running code must know of the update that led to it, so that its messages to that update's chat come from the right
 * account and are as private as the update. It travels as {@link Baggage}, so unlike the {@link UpdateScope} it also follows new
 * work, such as an event or a schedule.
 */
public final class UpdateOrigin {

    private static final String ACCOUNT = "account";
    private static final String CHAT = "chat";

    /** The platform's name follows it, since only that platform's adapters can read the value. */
    private static final String EPHEMERAL = "ephemeral.";

    /** As {@link Adapter#decode}. */
    @FunctionalInterface
    public interface Decoder {

        /** Reads an update's payload. */
        IncomingUpdate decode(byte[] payload) throws Exception;
    }

    private UpdateOrigin() {}

    /**
     * The baggage of an update. The usual one, which is public and came to the first account, needs none.
     *
     * @param ephemeralCause the platform's update that is being answered, if that is ephemeral
     */
    public static Map<String, String> baggageOf(
            Adapter adapter, boolean isFirst, @Nullable String chatId, @Nullable IncomingUpdate ephemeralCause) {
        if (chatId == null || (isFirst && ephemeralCause == null)) {
            return Map.of();
        }
        Map<String, String> entries = new HashMap<>(Map.of(ACCOUNT, adapter.name(), CHAT, chatId));
        if (ephemeralCause != null) {
            entries.put(EPHEMERAL + adapter.platform(), Base64.getEncoder().encodeToString(ephemeralCause.payload()));
        }
        return entries;
    }

    /** The name of the account that got this thread's update, if that was in the chat. Null stands for the first account. */
    public static @Nullable String accountFor(Chat chat) {
        Map<String, String> entries = Baggage.current();
        return chat.id().equals(entries.get(CHAT)) ? entries.get(ACCOUNT) : null;
    }

    /**
     * This thread's update, if it is ephemeral and of that platform.
     *
     * @throws IllegalStateException if it cannot be read, since an answer to it would then be public
     */
    public static @Nullable IncomingUpdate ephemeralCause(String platform, Decoder decoder) {
        Map<String, String> entries = Baggage.current();
        String payload = entries.isEmpty() ? null : entries.get(EPHEMERAL + platform);
        try {
            return payload == null ? null : decoder.decode(Base64.getDecoder().decode(payload));
        } catch (Exception unreadable) {
            throw new IllegalStateException("The ephemeral update that led to this call cannot be read", unreadable);
        }
    }
}
