package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The updates that the bot has not confirmed. Thread-safe. */
final class UpdateQueue {

    private static final int BATCH_CHARACTERS = 4 << 20;

    /** A webhook gets the updates of one {@code lane} one at a time. */
    record Update(long id, String lane, String json) {}

    private final NavigableMap<Long, Update> unconfirmed = new TreeMap<>();
    private List<String> allowed = List.of();
    private boolean allowedWasApplied;
    private long nextId = 1;
    private long confirmedBelow;
    private Consumer<Update> listener = update -> {};

    /** Returns the new update's id, or -1 if {@code allowed_updates} filters it out. */
    synchronized long add(String kind, String json) {
        if (!AllowedUpdates.passes(allowed, kind)) {
            return -1;
        }
        long id = nextId++;
        if (id >= confirmedBelow) {
            JsonNode whole = FakeJson.object().put("update_id", id).putRawValue(kind, new RawValue(json));
            var update = new Update(id, laneOf(kind, FakeJson.parse(json)), whole.toString());
            unconfirmed.put(id, update);
            listener.accept(update);
        }
        return id;
    }

    /** Replaces the listener. It hears the waiting updates and then each new one, in order, and must not block. */
    synchronized void listen(Consumer<Update> newListener) {
        listener = newListener;
        unconfirmed.values().forEach(newListener);
    }

    /** Does what the offset of a {@code getUpdates} does on arrival. */
    synchronized void applyOffset(long offset) {
        if (offset < 0) {
            while (unconfirmed.size() + offset > 0) {
                unconfirmed.pollFirstEntry();
            }
        } else if (offset <= nextId + 10) {
            unconfirmed.headMap(offset).clear();
            confirmedBelow = Math.max(confirmedBelow, offset);
        }
    }

    synchronized void confirm(long id) {
        unconfirmed.remove(id);
    }

    synchronized void clear() {
        unconfirmed.clear();
    }

    synchronized List<String> oldest(int limit) {
        List<String> batch = new ArrayList<>();
        long characters = 0;
        for (Update update : unconfirmed.values()) {
            characters += update.json().length();
            if (batch.size() == limit || (characters > BATCH_CHARACTERS && !batch.isEmpty())) {
                break;
            }
            batch.add(update.json());
        }
        return batch;
    }

    synchronized int size() {
        return unconfirmed.size();
    }

    synchronized List<String> allowed() {
        return allowed;
    }

    synchronized void applyAllowedUpdates(ApiCall call) {
        allowed = AllowedUpdates.updated(allowed, call.parameters().path("allowed_updates"));
        allowedWasApplied = true;
    }

    /** Whether only the lack of a first poll or webhook keeps that kind out. */
    synchronized boolean filtersByDefault(String kind) {
        return !allowedWasApplied && !AllowedUpdates.passes(allowed, kind);
    }

    private static String laneOf(String kind, JsonNode value) {
        String chat = value.path("chat").path("id").asText();
        if (kind.endsWith("message") || kind.endsWith("channel_post")) {
            return chat;
        }
        return kind + ":" + (chat.isEmpty() ? value.path("from").path("id").asText() : chat);
    }
}
