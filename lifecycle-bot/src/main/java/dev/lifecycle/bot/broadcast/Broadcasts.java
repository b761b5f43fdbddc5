package dev.lifecycle.bot.broadcast;

import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.database.StorageException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Sends a message to many chats as one account, as fast as the platform allows and behind the replies. A broadcast is
 * stored, so it goes on after a restart, and every process that shares the storage can start, see and steer it.
 *
 * <p>Thread-safe. Each call blocks for the storage, and throws {@link StorageException} if that is unreachable. None
 * waits for the platform.
 */
public interface Broadcasts {

    /** How long the id of a broadcast that has ended is remembered. */
    Duration ID_RETENTION = Duration.ofDays(400);

    /**
     * Stores a broadcast, which then begins. If one with that id exists, this only gives its status. A chat that is
     * listed twice gets one message.
     *
     * <p>The stream is read on this thread, a little at a time, and closed. If the call throws or the process dies
     * during it, nothing is sent and the id stays free. In a transaction, the broadcast begins with the commit.
     *
     * @param id 1 to 200 characters
     * @throws java.io.UncheckedIOException if the reply's file cannot be read
     */
    BroadcastStatus start(String id, Stream<Chat> recipients, Reply reply);

    /** As {@link #start(String, Stream, Reply)}, for chats with numeric ids, as Telegram's are. */
    default BroadcastStatus start(String id, LongStream chatIds, Reply reply) {
        return start(id, chatIds.mapToObj(chatId -> Chat.of(Long.toString(chatId))), reply);
    }

    /** As {@link #start(String, Stream, Reply)}. */
    default BroadcastStatus start(String id, Collection<Chat> recipients, Reply reply) {
        return start(id, recipients.stream(), reply);
    }

    /**
     * As {@link #start(String, Stream, Reply)}, with a reply for each recipient. Both functions run during this call.
     * A chat that is listed twice gets its first reply.
     */
    <T> BroadcastStatus start(
            String id, Stream<T> recipients, Function<? super T, Chat> chat, Function<? super T, Reply> reply);

    /** How far the broadcast has come. */
    Optional<BroadcastStatus> status(String id);

    /** At most that many broadcasts: first those under way, then those that have ended, each the latest first. */
    List<BroadcastStatus> list(int limit);

    /** Holds a broadcast, and tells whether it was running. The 40 messages at most that are in the outbox still go. */
    boolean pause(String id);

    /** Lets a broadcast go on, and tells whether it was paused. */
    boolean resume(String id);

    /** Ends a broadcast for good, and tells whether it was running or paused. What is in the outbox still goes. */
    boolean cancel(String id);
}
