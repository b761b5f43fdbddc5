package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Telegram's rules that go by time: how long an action can be answered, and how often the bot may type. Thread-safe. */
final class TimeLimits {

    private record Window(int calls, Duration length) {}

    private static final Duration ANSWER_TIME = Duration.ofSeconds(15);
    private static final Window SHORT = new Window(20, Duration.ofSeconds(5));
    private static final Window LONG = new Window(40, Duration.ofSeconds(30));
    private static final Pattern TYPING = Pattern.compile("(?i)send(chataction|.*draft)");

    private volatile LifecycleClock clock = LifecycleClock.system();

    /** When each press and each ephemeral message came. */
    @GuardedBy("this")
    private final Map<String, Long> actions = new HashMap<>();

    /** The times of each chat's latest drafts and chat actions, oldest first. */
    @GuardedBy("this")
    private final Map<Long, List<Long>> typing = new HashMap<>();

    void setClock(LifecycleClock value) {
        clock = value;
    }

    synchronized void clear() {
        actions.clear();
        typing.clear();
    }

    /** Notes the time of an update that can be answered for a while only. */
    synchronized void noteUpdate(String kind, String json) {
        if (kind.equals("callback_query")) {
            actions.put(press(FakeJson.parse(json).path("id")), clock.nanos());
        } else if (json.contains("ephemeral_message_id")) {
            JsonNode message = FakeJson.parse(json);
            actions.put(ephemeral(message.path("chat").path("id").asLong(), message), clock.nanos());
        }
    }

    /** Telegram's refusal of the call, or null. */
    @Nullable
    Answer refusalOf(ApiCall call) {
        if (call.is("answerCallbackQuery") && isTooOld(press(call.parameters().path("callback_query_id")))) {
            return Answer.badRequest("query is too old and response timeout expired or query ID is invalid");
        }
        if (call.parameters().has("ephemeral_message_parameters") && !answersRecentAction(call)) {
            return Answer.badRequest(
                    "a bot that is no administrator can send an ephemeral message only in a group, within 15 seconds of the press or ephemeral message that it names");
        }
        return TYPING.matcher(call.method()).matches() ? countTyping(call.chatId()) : null;
    }

    private synchronized boolean answersRecentAction(ApiCall call) {
        JsonNode pressId =
                call.parameters().path("ephemeral_message_parameters").path("callback_query_id");
        String action = pressId.isMissingNode()
                ? ephemeral(call.chatId(), call.parameters().path("reply_parameters"))
                : press(pressId);
        return call.chatId() < 0 && actions.containsKey(action) && !isTooOld(action);
    }

    private synchronized boolean isTooOld(String action) {
        Long came = actions.get(action);
        return came != null && clock.nanos() - came > ANSWER_TIME.toNanos();
    }

    private synchronized @Nullable Answer countTyping(long chat) {
        long now = clock.nanos();
        List<Long> times = typing.computeIfAbsent(chat, id -> new ArrayList<>());
        times.removeIf(time -> now - time >= LONG.length().toNanos());
        for (Window window : List.of(LONG, SHORT)) {
            if (times.size() >= window.calls()) {
                Duration wait = window.length().minusNanos(now - times.get(times.size() - window.calls()));
                if (!wait.isNegative()) {
                    return Answer.tooManyRequests((int) wait.toSeconds() + 1);
                }
            }
        }
        times.add(now);
        return null;
    }

    private static String press(JsonNode id) {
        return "press " + id.asText();
    }

    private static String ephemeral(long chat, JsonNode message) {
        return "message " + chat + " " + message.path("ephemeral_message_id").asText();
    }
}
