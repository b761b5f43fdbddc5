package dev.lifecycle.bot.message;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.internal.StoredJson;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link ButtonPayload} is written into a button.
 * One with a step token has a denser form of its own, which is the same for every type.
 */
public enum PayloadType {

    /** Unpadded URL-safe Base64 of the name and the arguments, each as a length byte and its UTF-8. */
    BASE64 {
        @Override
        String write(List<String> fields) {
            return Base64.getUrlEncoder().withoutPadding().encodeToString(PackedFields.pack(fields));
        }

        @Override
        List<String> read(String data) {
            try {
                return PackedFields.unpack(Base64.getUrlDecoder().decode(data), 0);
            } catch (IllegalArgumentException notThisForm) {
                return List.of();
            }
        }
    },

    /** A JSON array of the name and the arguments, such as {@code ["buy","2"]}. */
    JSON {
        @Override
        String write(List<String> fields) {
            return StoredJson.MAPPER.valueToTree(fields).toString();
        }

        @Override
        List<String> read(String data) {
            List<String> fields = new ArrayList<>();
            try {
                JsonNode array = StoredJson.MAPPER.readTree(data);
                if (array.isArray()) {
                    array.forEach(field -> fields.add(field.asText()));
                }
                return fields;
            } catch (JsonProcessingException notThisForm) {
                return List.of();
            }
        }
    };

    /** What a button can hold on Telegram, and unless its adapter says otherwise. */
    public static final int MAX_BYTES = 64;

    abstract String write(List<String> fields);

    abstract List<String> read(String data);

    /** Writes the payload. The bot gives an adapter only payloads that then fit its buttons. */
    public String encode(ButtonPayload payload) {
        return payload.stepToken() == 0 ? write(payload.fields()) : StepPayloads.write(payload);
    }

    /** Reads a payload of this type; null for any other data. */
    public @Nullable ButtonPayload decode(String data) {
        ButtonPayload ofStep = StepPayloads.read(data);
        return ofStep == null ? ButtonPayload.ofFields(read(data), 0) : ofStep;
    }
}
