package dev.lifecycle.sample.reminders;

import dev.lifecycle.bot.handler.PluginStore;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reminders in the plugin's store. One that has ended leaves its id behind, so that a late repeat of its update cannot
 * bring it back. Thread-safe.
 */
final class ReminderStore {

    private static final String PENDING = "pending/";
    private static final String ENDED = "ended/";
    private static final String SCHEDULED = "scheduled";

    private final PluginStore store;
    private final JsonMapper json;

    ReminderStore(PluginStore store, JsonMapper json) {
        this.store = store;
        this.json = json;
    }

    boolean hasEnded(Reminder reminder) {
        return store.get(ENDED + reminder.id()).isPresent();
    }

    void add(Reminder reminder) {
        store.put(
                keyOf(reminder),
                json.<ObjectNode>valueToTree(reminder).put(SCHEDULED, true).toString());
    }

    /** The mark comes first: a crash in between leaves a reminder that {@link #hasEnded}, not one that is forgotten. */
    void end(Reminder reminder, Instant now) {
        store.put(ENDED + reminder.id(), now.toString());
        store.remove(keyOf(reminder));
    }

    void forgetEndedBefore(Instant limit) {
        store.list(ENDED).forEach((key, ended) -> {
            if (Instant.parse(ended).isBefore(limit)) {
                store.remove(key);
            }
        });
    }

    int count() {
        return store.list(PENDING).size();
    }

    /** The pending ones that were stored by the first release, which had no scheduler. */
    List<Reminder> withoutSchedule() {
        return soonestFirst(store.list(PENDING).values().stream()
                .filter(value -> !json.readTree(value).has(SCHEDULED)));
    }

    List<Reminder> pending(Reminder.Owner owner) {
        return soonestFirst(store.list(prefixOf(owner)).values().stream());
    }

    private List<Reminder> soonestFirst(Stream<String> values) {
        return values.map(value -> json.readValue(value, Reminder.class))
                .sorted(Comparator.comparing(Reminder::due))
                .toList();
    }

    private static String keyOf(Reminder reminder) {
        return prefixOf(reminder.owner()) + reminder.id();
    }

    private static String prefixOf(Reminder.Owner owner) {
        return PENDING + owner.adapter() + "/" + owner.chat() + "/" + owner.user() + "/";
    }
}
