package dev.lifecycle.telegram.internal.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;

/** The Jackson 2 mapper for {@code telegrambots-meta} types, which an application's Jackson 3 mapper cannot read. */
public final class TelegramJson {

    private static final ObjectMapper MAPPER =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private TelegramJson() {}

    /** Shared: do not configure it. */
    public static ObjectMapper mapper() {
        return MAPPER;
    }

    /** A new, empty set of a method's parameters. */
    public static ObjectNode parameters() {
        return MAPPER.createObjectNode();
    }

    /** Encodes by way of text, so that half a surrogate pair becomes a question mark and not a refused request. */
    public static byte[] bytes(JsonNode parameters) {
        return parameters.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** The {@code result} of a successful answer. */
    public static JsonNode resultOf(byte[] answer) {
        try {
            return MAPPER.readTree(new String(answer, StandardCharsets.UTF_8)).path("result");
        } catch (IOException unreadable) {
            throw new UncheckedIOException("Telegram's answer is not JSON", unreadable);
        }
    }

    /** Whether it is one of the Bot API's objects. A row of buttons is a class of the library too, but a list. */
    static boolean isApiObject(Class<?> type) {
        return type.getName().startsWith("org.telegram.telegrambots.meta.api.")
                && !Collection.class.isAssignableFrom(type);
    }
}
