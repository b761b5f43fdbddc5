package dev.lifecycle.webchat.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a visitor has typed or pressed. Its payload is part of the storage's format.
 *
 * @param visitor named by the server, never by the page
 * @param input the page's id for it, which stays the same when the page sends it again
 * @param pressed the id of the message whose button was pressed
 */
public record VisitorUpdate(
        String visitor,
        String input,
        @Nullable String language,
        @Nullable String text,
        @Nullable String buttonData,
        @Nullable String pressed,
        @Nullable String drawing,
        @Nullable Integer stoppedDraft)
        implements IncomingUpdate {

    static final int LONGEST_TEXT = 4096;

    private static final int LONGEST_FIELD = 1000;
    private static final Pattern INPUT_ID = Pattern.compile("[\\w-]{1,40}");
    private static final Pattern LANGUAGE = Pattern.compile("[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,4}");

    public static boolean isLanguage(String tag) {
        return LANGUAGE.matcher(tag).matches();
    }

    /** The language that a request names, unless it is malformed. */
    static @Nullable String languageOf(JsonNode json) {
        String tag = json.path("language").asText("");
        return isLanguage(tag) ? tag : null;
    }

    public static VisitorUpdate decode(byte[] payload) {
        JsonNode json = PageJson.read(payload);
        return read(json.required("visitor").asText(), json);
    }

    /** Reads a page's input, and throws an {@link IllegalArgumentException} that says what is wrong with it. */
    static VisitorUpdate read(String visitor, JsonNode json) {
        String input = json.path("id").asText("");
        String text = field(json, "text", LONGEST_TEXT);
        String data = field(json, "data", LONGEST_FIELD);
        String pressed = field(json, "message", LONGEST_FIELD);
        Integer stopped =
                json.path("stop").isInt() ? Integer.valueOf(json.path("stop").intValue()) : null;
        if (!INPUT_ID.matcher(input).matches()) {
            throw new IllegalArgumentException("An id has 1 to 40 letters, digits or dashes");
        }
        if (Stream.of(text, data, stopped).filter(Objects::nonNull).count() != 1
                || (data == null) != (pressed == null)) {
            throw new IllegalArgumentException("An input has a text, or data and a message, or a draft to stop");
        }
        return new VisitorUpdate(
                visitor, input, languageOf(json), text, data, pressed, field(json, "drawing", LONGEST_FIELD), stopped);
    }

    private static @Nullable String field(JsonNode json, String name, int longest) {
        if (!json.hasNonNull(name)) {
            return null;
        }
        String value = json.path(name).textValue();
        if (value == null || value.isBlank() || value.length() > longest || value.indexOf(0) >= 0) {
            throw new IllegalArgumentException("The " + name + " is a text of 1 to " + longest + " characters");
        }
        return value;
    }

    @Override
    public String id() {
        return visitor + ":" + input;
    }

    @Override
    public String type() {
        if (stoppedDraft != null) {
            return STOP_REQUEST;
        }
        return buttonData == null ? MESSAGE : BUTTON;
    }

    @Override
    public Chat chat() {
        return new Chat(visitor, Chat.Type.PRIVATE);
    }

    @Override
    public Sender sender() {
        return new Sender(visitor, "Visitor", language, false);
    }

    @Override
    public String messageId() {
        return pressed == null ? input : pressed;
    }

    /** The page's menu always writes a slash. */
    @Override
    public boolean isNativeCommand() {
        return text != null && text.startsWith("/");
    }

    @Override
    public byte[] payload() {
        return PageJson.write(PageJson.object()
                .put("visitor", visitor)
                .put("id", input)
                .put("language", language)
                .put("text", text)
                .put("data", buttonData)
                .put("message", pressed)
                .put("drawing", drawing)
                .put("stop", stoppedDraft));
    }
}
