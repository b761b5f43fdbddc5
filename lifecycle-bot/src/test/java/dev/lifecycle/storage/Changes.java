package dev.lifecycle.storage;

import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.StoredEntry;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Small changes to a queue. */
final class Changes {

    private Changes() {}

    /** An entry in the lane "a", with its id as its payload. */
    static QueueChanges arrival(String id) {
        QueueChanges changes = QueueChanges.none();
        byte[] payload = id.getBytes(StandardCharsets.UTF_8);
        changes.arrived().add(new StoredEntry(0, id, "a", payload, 0, System.currentTimeMillis()));
        return changes;
    }

    static QueueChanges finish(StoredEntry entry, FinishEffect... effects) {
        QueueChanges changes = QueueChanges.none();
        changes.finished().add(entry.position());
        changes.effects().put(entry.position(), List.of(effects));
        return changes;
    }
}
