package dev.lifecycle.telegram.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.telegram.InitData;
import dev.lifecycle.telegram.InitData.RejectedException;
import dev.lifecycle.telegram.internal.client.ClientSettings;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks the signature and the age of a Mini App's {@code initData}. */
public final class InitDataCheck {

    private static final int LONGEST = 16_384;

    private InitDataCheck() {}

    public static InitData check(String initData, Duration maxAge, ClientSettings settings, Instant now) {
        if (maxAge.isNegative() || maxAge.isZero()) {
            throw new IllegalArgumentException("The maximum age must be positive, not " + maxAge);
        }
        Map<String, String> fields = fieldsOf(initData);
        String hash = Objects.requireNonNullElse(fields.remove("hash"), "");
        String signed = fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + field.getValue())
                .collect(Collectors.joining("\n"));
        if (!MessageDigest.isEqual(settings.miniAppHash(signed).getBytes(UTF_8), hash.getBytes(UTF_8))) {
            throw new RejectedException("it is not signed for this bot");
        }
        String date = fields.getOrDefault("auth_date", "");
        if (!date.matches("\\d{1,12}")) {
            throw new RejectedException("it has no auth_date");
        }
        Instant issued = Instant.ofEpochSecond(Long.parseLong(date));
        if (Duration.between(issued, now).compareTo(maxAge) > 0) {
            throw new RejectedException("it is older than " + maxAge);
        }
        return new InitData(userIn(fields.getOrDefault("user", "{}")), issued, fields);
    }

    /** Sorted by name, as they are signed. */
    private static Map<String, String> fieldsOf(String initData) {
        if (initData.length() > LONGEST) {
            throw new RejectedException("it is longer than " + LONGEST + " characters");
        }
        Map<String, String> fields = new TreeMap<>();
        for (String pair : initData.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            String value = parts.length == 2 ? decode(parts[1]) : null;
            // With a line break in a value, two fields could pass as one under the same signature.
            if (value == null
                    || value.contains("\n")
                    || !parts[0].matches("\\w+")
                    || fields.put(parts[0], value) != null) {
                throw new RejectedException("it is not the query string in Telegram.WebApp.initData");
            }
        }
        return fields;
    }

    private static @Nullable String decode(String value) {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    private static @Nullable Sender userIn(String json) {
        try {
            return TelegramUpdate.user(TelegramJson.mapper().readTree(json));
        } catch (JsonProcessingException malformed) {
            throw new RejectedException("its user is not JSON");
        }
    }
}
