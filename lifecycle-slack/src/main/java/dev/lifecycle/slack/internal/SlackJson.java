package dev.lifecycle.slack.internal;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.slack.api.util.json.GsonFactory;

/** Reads Slack's JSON. What is missing or of another type reads as empty. */
public final class SlackJson {

    /** The SDK's own mapping. It is slow to build, so there is one. */
    static final Gson GSON = GsonFactory.createSnakeCase();

    private SlackJson() {}

    static JsonObject parse(String json) {
        try {
            return JsonParser.parseString(json) instanceof JsonObject object ? object : new JsonObject();
        } catch (JsonParseException notJson) {
            return new JsonObject();
        }
    }

    public static JsonObject object(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonObject object ? object : new JsonObject();
    }

    /** The first object of an array. */
    static JsonObject first(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonArray array
                        && !array.isEmpty()
                        && array.get(0) instanceof JsonObject object
                ? object
                : new JsonObject();
    }

    /** The first of those fields that holds a text. */
    public static String text(JsonObject parent, String... names) {
        for (String name : names) {
            JsonElement value = parent.get(name);
            if (value != null && value.isJsonPrimitive() && !value.getAsString().isEmpty()) {
                return value.getAsString();
            }
        }
        return "";
    }

    public static boolean isTrue(JsonObject parent, String name) {
        return text(parent, name).equals("true");
    }

    static long number(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException noNumber) {
            return 0;
        }
    }
}
