package dev.lifecycle.webchat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.message.Text;
import java.io.IOException;
import java.util.Locale;

/** The JSON of the page's protocol. Only trees are read and written, so nothing needs reflection. */
public final class PageJson {

    private static final ObjectMapper MAPPER = new ObjectMapper();

    private PageJson() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** The tree, or the missing node if the bytes are not JSON. */
    static JsonNode read(byte[] json) {
        try {
            return MAPPER.readTree(json);
        } catch (IOException malformed) {
            return MissingNode.getInstance();
        }
    }

    static byte[] write(JsonNode tree) {
        return tree.toString().getBytes(UTF_8);
    }

    static ObjectNode of(Text text) {
        ObjectNode json = object().put("text", text.toString());
        ArrayNode spans = json.putArray("spans");
        for (Text.Span span : text.spans()) {
            spans.addObject()
                    .put("style", nameOf(span.style()))
                    .put("start", span.start())
                    .put("end", span.end())
                    .put("detail", span.detail());
        }
        return json;
    }

    static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
