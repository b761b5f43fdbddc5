package dev.lifecycle.webchat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.message.Media;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What one visitor's pages have yet to hear, and their open requests. Each change raises a version, and a request is held only while
 * its page has seen the latest. Thread-safe: futures are completed outside the lock.
 *
 * <p>Its waits are for a browser's answer, so they go by real time.
 */
final class Visitor {

    /** A draft that is not shown again in this time has lost its handler. */
    static final Duration DRAFT_LIFETIME = Duration.ofSeconds(6);

    /** How long a page whose request is not held waits before the next, at least. */
    static final long PAUSE_MILLIS = 2000;

    private static final Duration ACKNOWLEDGED_WITHIN = Duration.ofSeconds(5);
    private static final Duration GONE_AFTER = Duration.ofSeconds(20);
    private static final Duration ACTIVE_FOR = Duration.ofSeconds(30);
    private static final int MOST_HELD = 8;
    private static final int KEPT_SIGNALS = 32;

    private record Unacknowledged(ChatChange change, Runnable acknowledge, CompletableFuture<?> result, long since) {}

    private record Signal(long version, JsonNode json) {}

    private record ShownDraft(JsonNode json, long since) {}

    private record Held(long cursor, long until, CompletableFuture<ObjectNode> answer) {}

    final Bucket allowance;

    /** Random, so that a page's cursor from another process or an earlier visit is not taken for one of these. */
    private final long firstVersion = ThreadLocalRandom.current().nextLong(1, 1L << 52);

    @GuardedBy("this")
    private long version = firstVersion;

    @GuardedBy("this")
    private final Map<String, Unacknowledged> changes = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Map<String, ShownDraft> drafts = new LinkedHashMap<>();

    @GuardedBy("this")
    private final List<Signal> signals = new ArrayList<>();

    @GuardedBy("this")
    private final List<Held> held = new ArrayList<>();

    @GuardedBy("this")
    private boolean away = true;

    @GuardedBy("this")
    private boolean closed;

    private volatile long lastSeen = System.nanoTime();
    private volatile long activeUntil = System.nanoTime();

    Visitor(Bucket allowance) {
        this.allowance = allowance;
    }

    /** Notes that a page has asked for news, and tells whether the visitor was away until now. */
    synchronized boolean arrive() {
        boolean wasAway = away;
        away = closed;
        lastSeen = System.nanoTime();
        return wasAway;
    }

    void wrote() {
        activeUntil = System.nanoTime() + ACTIVE_FOR.toNanos();
    }

    boolean isActive() {
        return activeUntil - System.nanoTime() > 0;
    }

    /** Completes with the result when a page has acknowledged the change, and fails as away if none does in time. */
    <T> CompletableFuture<T> deliver(ChatChange change, T result) {
        var delivered = new CompletableFuture<T>();
        Unacknowledged earlierAttempt;
        synchronized (this) {
            drafts.remove(change.json().path("cause").asText());
            version++;
            if (away) {
                return failedFuture(SendDeferredException.chatAway());
            }
            earlierAttempt = changes.put(
                    change.id(),
                    new Unacknowledged(change, () -> delivered.complete(result), delivered, System.nanoTime()));
        }
        if (earlierAttempt != null) {
            earlierAttempt.result().cancel(false);
        }
        answerHeld();
        return delivered;
    }

    void acknowledge(String changeId) {
        Unacknowledged waiting;
        synchronized (this) {
            waiting = changes.remove(changeId);
        }
        if (waiting != null) {
            waiting.acknowledge().run();
        }
    }

    synchronized List<Media> filesOf(String changeId) {
        Unacknowledged waiting = changes.get(changeId);
        return waiting == null ? List.of() : waiting.change().files();
    }

    /** Tells the open pages something that is not worth keeping, such as a notice. */
    void signal(JsonNode json) {
        synchronized (this) {
            signals.add(new Signal(++version, json));
            if (signals.size() > KEPT_SIGNALS) {
                signals.remove(0);
            }
        }
        answerHeld();
    }

    void showDraft(JsonNode json) {
        synchronized (this) {
            drafts.put(json.path("cause").asText(), new ShownDraft(json, System.nanoTime()));
            version++;
        }
        answerHeld();
    }

    /** Gives the news since the cursor, as soon as there is any or the wait is over. */
    synchronized CompletableFuture<ObjectNode> poll(long cursor, Duration wait) {
        if (cursor != version || wait.isZero() || closed) {
            return completedFuture(newsSince(cursor));
        }
        if (held.size() >= MOST_HELD) {
            return completedFuture(newsSince(cursor).put("pause", PAUSE_MILLIS));
        }
        var request = new Held(cursor, System.nanoTime() + wait.toNanos(), new CompletableFuture<>());
        held.add(request);
        return request.answer();
    }

    /** Ends the waits that are over, and tells whether no page has been heard of for long. */
    boolean expire() {
        long now = System.nanoTime();
        boolean unanswered;
        synchronized (this) {
            if (drafts.values().removeIf(draft -> now - draft.since() > DRAFT_LIFETIME.toNanos())) {
                version++;
            }
            unanswered = changes.values().stream().anyMatch(one -> now - one.since() > ACKNOWLEDGED_WITHIN.toNanos());
            if (!held.isEmpty()) {
                lastSeen = now;
            }
        }
        if (unanswered) {
            leave();
        }
        answerHeld();
        return now - lastSeen > GONE_AFTER.toNanos();
    }

    /** Gives the waiting changes back to the outbox, and ends the open requests. */
    void close() {
        synchronized (this) {
            closed = true;
            drafts.clear();
            version++;
        }
        leave();
        answerHeld();
    }

    private void leave() {
        List<Unacknowledged> waiting;
        synchronized (this) {
            away = true;
            waiting = List.copyOf(changes.values());
            changes.clear();
            // Has a page that is there after all ask again, which is what marks the visitor as back.
            version++;
        }
        waiting.forEach(one -> one.result().completeExceptionally(SendDeferredException.chatAway()));
    }

    private void answerHeld() {
        long now = System.nanoTime();
        List<Runnable> answers = new ArrayList<>();
        synchronized (this) {
            for (var requests = held.iterator(); requests.hasNext(); ) {
                Held request = requests.next();
                if (request.cursor() != version || now - request.until() >= 0) {
                    requests.remove();
                    ObjectNode news = newsSince(request.cursor());
                    answers.add(() -> request.answer().complete(news));
                }
            }
        }
        answers.forEach(Runnable::run);
    }

    @GuardedBy("this")
    private ObjectNode newsSince(long cursor) {
        ObjectNode news = PageJson.object().put("cursor", version);
        ArrayNode shown = news.putArray("changes");
        changes.values().forEach(waiting -> shown.add(waiting.change().json()));
        ArrayNode written = news.putArray("drafts");
        drafts.values().forEach(draft -> written.add(draft.json()));
        ArrayNode told = news.putArray("signals");
        if (cursor >= firstVersion && cursor <= version) {
            signals.stream().filter(signal -> signal.version() > cursor).forEach(signal -> told.add(signal.json()));
        }
        return news;
    }
}
