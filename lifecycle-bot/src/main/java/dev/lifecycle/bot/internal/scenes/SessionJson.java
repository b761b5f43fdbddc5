package dev.lifecycle.bot.internal.scenes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.internal.StoredJson;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.Visit;
import dev.lifecycle.bot.store.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a session's state together with what the bot keeps beside it, as {@code {"lifecycle.visit":[7],"state":…}}. Storage
 * format 1 has the state alone, which is read too.
 */
final class SessionJson {

    /**
     * The parts that an {@link ActiveStep} has too, and one more.
     *
     * @param expired whether its expiry action has failed, so that it is kept only for a replay of that
     */
    record Fields(@Nullable Object state, Visit visit, List<String> history, long timerAtMillis, boolean expired) {}

    private static final String VISIT = "lifecycle.visit";
    private static final String NEEDS_TOKEN = "needsToken";
    private static final String SINCE = "since";
    private static final String HISTORY = "history";
    private static final String TIMER = "timerAt";
    private static final String EXPIRED = "expired";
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

    static String write(String stateJson, Visit visit, List<String> history, long timerAtMillis, boolean expired) {
        ObjectNode json = StoredJson.MAPPER.createObjectNode();
        visit.tokens().forEach(json.putArray(VISIT)::add);
        if (visit.needsToken()) {
            json.put(NEEDS_TOKEN, true);
        }
        IncomingUpdate.MessageStamp since = visit.since();
        if (since != null) {
            json.putArray(SINCE).add(since.number()).add(since.changedAtSeconds());
        }
        if (!history.isEmpty()) {
            history.forEach(json.putArray(HISTORY)::add);
        }
        if (timerAtMillis != 0) {
            json.put(TIMER, timerAtMillis);
        }
        if (expired) {
            json.put(EXPIRED, true);
        }
        return json.putRawValue(STATE, new RawValue(stateJson)).toString();
    }

    /** Takes the fields in any order, as an application's store may keep JSON in a form of its own. */
    static Fields read(Session session, Class<?> stateType) throws IOException {
        if (!hasVisit(session)) {
            return new Fields(
                    StoredJson.MAPPER.readValue(session.state(), stateType), Visit.UNKNOWN, List.of(), 0, false);
        }
        ObjectNode json = StoredJson.MAPPER.createObjectNode();
        Object state = null;
        try (JsonParser parser = StoredJson.MAPPER.createParser(session.state())) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                if (field.equals(STATE)) {
                    // Straight from the text, as a tree would round decimals.
                    state = StoredJson.MAPPER.readValue(parser, stateType);
                } else {
                    json.set(field, parser.readValueAsTree());
                }
            }
        }
        List<String> history = new ArrayList<>();
        json.path(HISTORY).forEach(step -> history.add(step.asText()));
        return new Fields(
                state,
                visitIn(json),
                history,
                json.path(TIMER).asLong(),
                json.path(EXPIRED).asBoolean());
    }

    /** Whether the session has a timer that is due by then, whatever its state is. */
    static boolean isTimerDue(Session session, long millis) {
        long timer = fieldsBeside(session).timerAtMillis();
        return timer != 0 && timer <= millis;
    }

    /** A session that has a timer, marked as expired. The rest of its text stays as it is, since its type may be unknown. */
    static Session asExpired(Session session) {
        if (fieldsBeside(session).expired()) {
            return session;
        }
        String json = "{\"" + EXPIRED + "\":true," + session.state().strip().substring(1);
        return new Session(session.scene(), session.step(), json, session.expiresAt());
    }

    private static Fields fieldsBeside(Session session) {
        try {
            return read(session, JsonNode.class);
        } catch (IOException damaged) {
            return new Fields(null, Visit.UNKNOWN, List.of(), 0, false);
        }
    }

    private static Visit visitIn(JsonNode json) {
        List<Integer> tokens = new ArrayList<>(1);
        json.path(VISIT).forEach(token -> tokens.add(token.asInt()));
        JsonNode since = json.path(SINCE);
        return tokens.isEmpty()
                ? Visit.UNKNOWN
                : new Visit(
                        tokens,
                        json.path(NEEDS_TOKEN).asBoolean(),
                        since.isArray()
                                ? new IncomingUpdate.MessageStamp(
                                        since.path(0).asLong(), since.path(1).asLong(), false)
                                : null);
    }
}
