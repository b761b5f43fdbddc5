package dev.lifecycle.bot.internal.scenes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.internal.StoredJson;
import dev.lifecycle.bot.internal.routing.Visit;
import dev.lifecycle.bot.store.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a session's state together with its visit, as {@code {"lifecycle.visit":[7],"needsToken":false,"state":…}}. Storage
 * format 1 has the state alone, which is read too.
 */
final class SessionJson {

    record Content(@Nullable Object state, Visit visit) {}

    private static final String VISIT = "lifecycle.visit";
    private static final String NEEDS_TOKEN = "needsToken";
    private static final String STATE = "state";
    private static final String VISIT_FIELD = '"' + VISIT + "\":";

    private SessionJson() {}

    static boolean hasVisit(Session session) {
        return session.state().contains(VISIT_FIELD);
    }

    /** The state alone. State that cannot be read back must fail here, not vanish at the next step. */
    static String writeState(@Nullable Object state, Scene.Definition scene) {
        if (state != null && !scene.stateType().isInstance(state)) {
            throw new IllegalArgumentException("The state of scene %s is a %s, not a %s"
                    .formatted(
                            scene.name(),
                            scene.stateType().getName(),
                            state.getClass().getName()));
        }
        try {
            String json = StoredJson.MAPPER.writerFor(scene.stateType()).writeValueAsString(state);
            StoredJson.MAPPER.readValue(json, scene.stateType());
            return json;
        } catch (JsonProcessingException unfit) {
            throw new IllegalArgumentException(
                    "The state of scene " + scene.name() + " cannot be stored as JSON and read back; a record can",
                    unfit);
        }
    }

    static String write(String stateJson, Visit visit) {
        return "{" + VISIT_FIELD + visit.tokens() + ",\"" + NEEDS_TOKEN + "\":" + visit.needsToken() + ",\"" + STATE
                + "\":" + stateJson + "}";
    }

    /** Takes the fields in any order, as an application's store may keep JSON in a form of its own. */
    static Content read(Session session, Class<?> stateType) throws IOException {
        if (!hasVisit(session)) {
            return new Content(StoredJson.MAPPER.readValue(session.state(), stateType), Visit.UNKNOWN);
        }
        List<Integer> tokens = new ArrayList<>(1);
        boolean needsToken = false;
        Object state = null;
        try (JsonParser parser = StoredJson.MAPPER.createParser(session.state())) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                switch (field) {
                    case VISIT -> {
                        while (parser.nextToken() == JsonToken.VALUE_NUMBER_INT) {
                            tokens.add(parser.getIntValue());
                        }
                    }
                    case NEEDS_TOKEN -> needsToken = parser.getBooleanValue();
                    case STATE -> state = StoredJson.MAPPER.readValue(parser, stateType);
                    default -> parser.skipChildren();
                }
            }
        }
        return new Content(state, tokens.isEmpty() ? Visit.UNKNOWN : new Visit(tokens, needsToken));
    }
}
