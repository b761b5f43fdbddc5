package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.queue.internal.Job;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives an urgent update that begins or ends a scene the last word over its sender's earlier updates in the chat, which it has
 * overtaken. Those in memory are marked. For the others, and for an outage, a restart or a hand-over, it leaves a note of its
 * position among the sessions. The notes are part of the storage's format.
 */
public record Overtaking(Delivery delivery) {

    /** The bot may be down before the overtaken updates have run. */
    private static final Duration REMEMBERED = Duration.ofDays(30);

    /**
     * Keeps the updates that this one has overtaken from changing the scene. It may block for one commit.
     *
     * @param notes reads the state of the entry under a key
     */
    public void overrideEarlier(Function<String, @Nullable String> notes) {
        String lane = delivery.orderKey;
        String key = noteKey();
        if (lane == null || key == null) {
            return;
        }
        // The note of a still later update must stay.
        yieldToLater(notes);
        // Before the marks, so that an update which is loaded too late for its mark finds the note.
        var note = new Session(
                "",
                "",
                Long.toString(delivery.row().position()),
                delivery.inbox.threads.clock().instant().plus(REMEMBERED));
        delivery.changeSessions(List.of(new SessionChange(key, note)), Map.of(), true);
        List<Job> queued = delivery.inbox
                .queue
                .jobsOf(lane)
                .exceptionally(nothingIsQueued -> List.of())
                .join();
        Stream.concat(queued.stream(), delivery.inbox.queue.startedJobs().stream())
                .map(Delivery.class::cast)
                .filter(other -> other.precedes(delivery) && other.hasSameSenderAs(delivery))
                .forEach(delivery.inbox.sessions::override);
    }

    /**
     * Drops this update's further changes to sessions if a later one has overridden it. An ordinary update that has been in
     * memory all along would have been marked, so for that it reads nothing.
     */
    public void yieldToLater(Function<String, @Nullable String> notes) {
        String key = delivery.readBack || delivery.isUrgent() ? noteKey() : null;
        String position = key == null ? null : notes.apply(key);
        if (position != null && Long.parseLong(position) > delivery.row().position()) {
            delivery.inbox.sessions.override(delivery);
        }
    }

    /** It names the inbox, as the positions of two inboxes cannot be compared. */
    private @Nullable String noteKey() {
        Sender sender = delivery.update().sender();
        return sender == null || delivery.orderKey == null
                ? null
                : "overtaken in " + delivery.inbox.name + " chat " + delivery.orderKey + " user " + sender.id();
    }
}
