package dev.lifecycle.bot.internal.outbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells how many stored messages a chat has, which a reply must not overtake. The usual answer, none, comes from memory: this
 * keeps the set of chats that may have some, as the storage last gave it and with what this process has stored since. What
 * other processes store shows at the next reading. Thread-safe.
 */
final class ChatBacklogs {

    private static final Logger log = LoggerFactory.getLogger(ChatBacklogs.class);
    private static final CompletableFuture<Integer> NONE = CompletableFuture.completedFuture(0);

    /** With more stored messages than this, each reply asks the storage about its own chat. */
    private static final int MOST_KNOWN = 2000;

    /** How many of each chat's messages are on their way into the storage. */
    private final Map<String, Integer> unstored = new ConcurrentHashMap<>();

    private final OutboxParts parts;
    private final String queue;
    private final @Nullable HeldMessages held;

    /** Null if any chat may have some. Changed under this object's lock. */
    private volatile @Nullable Set<String> mayHaveSome;

    /** Set during a reading: the chats for which this process has stored something since it began. */
    @GuardedBy("this")
    private @Nullable Set<String> storedMeanwhile;

    ChatBacklogs(OutboxParts parts, String queue, @Nullable HeldMessages held) {
        this.parts = parts;
        this.held = held;
        this.queue = queue;
    }

    /**
     * The chat's waiting messages, counted up to that number. If the storage cannot tell, there may be one.
     */
    CompletableFuture<Integer> count(String chat, int most) {
        // Read before the set, which a message enters before it leaves this map.
        int inMemory = unstored.getOrDefault(chat, 0);

        // The set does not cover held messages, of which any number of chats may have some.
        Set<String> known = held == null ? mayHaveSome : null;
        if ((known != null && !known.contains(chat)) || inMemory >= most) {
            return inMemory == 0 ? NONE : CompletableFuture.completedFuture(inMemory);
        }
        return CompletableFuture.supplyAsync(() -> inMemory + countStored(chat, most), parts.callbacks());
    }

    /** Counts a message as waiting from now on, while it is being written. */
    void writing(String chat, CompletableFuture<?> stored) {
        unstored.merge(chat, 1, Integer::sum);
        stored.whenComplete((nothing, failure) -> {
            noteStored(chat);
            unstored.computeIfPresent(chat, (same, count) -> count == 1 ? null : count - 1);
        });
    }

    /** Reads the storage anew, because this process now answers chats that another has answered before. */
    synchronized void forget() {
        mayHaveSome = null;
        storedMeanwhile = null;
        beginReading();
    }

    private synchronized void noteStored(String chat) {
        Set<String> known = mayHaveSome;
        if (known != null && known.add(chat) && known.size() > MOST_KNOWN) {
            mayHaveSome = null;
        }
        if (storedMeanwhile != null) {
            storedMeanwhile.add(chat);
        }
    }

    /** Reads in the background which chats have stored messages. It is done while idle too, as a reply does not wait for it. */
    synchronized void beginReading() {
        if (held == null && storedMeanwhile == null) {
            Set<String> reading = ConcurrentHashMap.newKeySet();
            storedMeanwhile = reading;
            CompletableFuture.supplyAsync(
                            () -> parts.storage().queues().busyLanes(queue, MOST_KNOWN), parts.callbacks())
                    .whenComplete((busy, failure) -> endReading(reading, busy, failure));
        }
    }

    @SuppressWarnings("ReferenceEquality") // A reading is known by its set's identity.
    private synchronized void endReading(Set<String> reading, @Nullable Set<String> busy, @Nullable Throwable failure) {
        if (storedMeanwhile != reading) {
            return;
        }
        storedMeanwhile = null;
        if (failure != null) {
            log.debug("Could not read which chats have stored messages: {}", failure.toString());
        } else if (busy == null) {
            mayHaveSome = null;
        } else {
            reading.addAll(busy);
            mayHaveSome = reading;
        }
    }

    private int countStored(String chat, int most) {
        try {
            // In the order in which a message passes them, so that none is missed on its way.
            int queued = parts.storage().queues().laneSize(queue, chat, most);
            return held == null ? queued : queued + held.count(chat, most);
        } catch (RuntimeException unreachable) {
            log.debug("Could not count the stored messages of chat {}: {}", chat, unreachable.toString());
            return 1;
        }
    }
}
