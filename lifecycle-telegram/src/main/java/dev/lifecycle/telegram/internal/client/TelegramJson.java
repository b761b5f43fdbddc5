package dev.lifecycle.telegram.internal.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;

/** The Jackson 2 mapper for {@code telegrambots-meta} types, which an application's Jackson 3 mapper cannot read. */
public final class TelegramJson {

    private static final ObjectMapper MAPPER =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private TelegramJson() {}

    /** Shared: do not configure it. */
    public static ObjectMapper mapper() {
        return MAPPER;
    }
}
