package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.message.SendFailedException;
import dev.lifecycle.hooks.MessageFailed;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what the messenger stores for one chat, at a hundred times the capacity that replies have. Thread-safe.
 *
 * <p>To count a chat's messages for each new one would take quadratic time, and a counter for each chat would take memory
 * without bound. So a random sample of the messages has its chat counted, in the background.
 */
final class ChatCapacity {

    private static final int FACTOR = 100;
    private static final Duration RECOUNT_INTERVAL = Duration.ofSeconds(2);

    private final Set<String> full = ConcurrentHashMap.newKeySet();
    private final Set<String> beingCounted = ConcurrentHashMap.newKeySet();
    private final Outbox outbox;
    private final int ofReplies;
    private final int ofMessenger;

    ChatCapacity(Outbox outbox) {
        this.outbox = outbox;
        this.ofReplies = outbox.parts.chatCapacity();
        this.ofMessenger = (int) Math.min(Integer.MAX_VALUE / 4, (long) FACTOR * ofReplies);
    }

    /** Why a message in answer to an update fails when its chat is full. */
    SendFailedException refusalOfAnswer() {
        return refusal(ofReplies, "");
    }

    /** Why a further message for the chat must fail, or null if it has room. It does not block. */
    @Nullable
    SendFailedException refusalFor(String chat) {
        if (full.contains(chat)) {
            return refusal(ofMessenger, FACTOR + " times ");
        }
        if (ThreadLocalRandom.current().nextInt(ofReplies) == 0 && beingCounted.add(chat)) {
            count(chat);
        }
        return null;
    }

    private void count(String chat) {
        outbox.backlogs.count(chat, ofMessenger).whenComplete((waiting, failure) -> {
            if (failure == null && waiting >= ofMessenger && !outbox.isClosed()) {
                full.add(chat);
                outbox.parts.threads().after(RECOUNT_INTERVAL).thenRun(() -> count(chat));
            } else {
                full.remove(chat);
                beingCounted.remove(chat);
            }
        });
    }

    private static SendFailedException refusal(int limit, String times) {
        return new SendFailedException(
                MessageFailed.Reason.BACKLOG_FULL,
                limit + " messages already wait in this chat (" + times + "lifecycle.bot.chat-capacity)");
    }
}
