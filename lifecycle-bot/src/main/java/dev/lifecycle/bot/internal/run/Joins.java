package dev.lifecycle.bot.internal.run;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.routing.HandlerMatch;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets a join count once, though a message, a change of membership, or both in either order may report it. The message is
 * preferred, as a handler may want to delete it. The report that counts leaves a note by which the other is known; the
 * notes are part of the storage's format.
 */
final class Joins {

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int LOOK_AHEAD = 100;

    /** The bot may be down between the two reports. */
    private static final Duration REMEMBERED = Duration.ofDays(1);

    private final AccountHandlers account;
    private final Delivery delivery;
    private final IncomingUpdate update;

    /** The ids of those whose message waits behind this update; null until that has been looked for. */
    private volatile @Nullable Set<String> inLaterMessages;

    Joins(AccountHandlers account, Delivery delivery) {
        this.account = account;
        this.delivery = delivery;
        this.update = delivery.update();
    }

    /** Null, unless the update is a change of membership that must first give its message time to arrive. */
    @Nullable
    CompletableFuture<?> waitForMessage(List<HandlerMatch> targets) {
        if (inLaterMessages != null
                || !IncomingUpdate.MEMBER_CHANGE.equals(update.type())
                || targets.stream().noneMatch(HandlerMatch::isForJoin)) {
            return null;
        }
        return delivery.updatesBehind(PATIENCE, LOOK_AHEAD)
                .thenAccept(later -> inLaterMessages = later.stream()
                        .filter(other -> IncomingUpdate.MESSAGE.equals(other.type()))
                        .flatMap(message -> message.newMembers().stream())
                        .map(Sender::id)
                        .collect(Collectors.toSet()));
    }

    /** Whether this update is the one that counts for the member, which holds when it runs again. It reads the storage. */
    boolean claim(Sender member) {
        Chat chat = update.chat();
        Set<String> later = inLaterMessages;
        if (chat == null) {
            return true;
        }
        if (later != null && later.contains(member.id())) {
            return false;
        }
        String key = "joined " + chat.id() + " " + member.id();
        Instant now = account.bus().clock().instant();
        String note = account.sessions().noteUnder(key, delivery, now);
        String other =
                IncomingUpdate.MESSAGE.equals(update.type()) ? IncomingUpdate.MEMBER_CHANGE : IncomingUpdate.MESSAGE;
        String repeated = json("repeated by " + update.id());
        boolean counts = !json(other).equals(note) && !repeated.equals(note);
        var entry = new Session("", "", counts ? json(update.type()) : repeated, now.plus(REMEMBERED));
        delivery.changeSessions(List.of(new SessionChange(key, entry)), Map.of(), true);
        return counts;
    }

    private static String json(String text) {
        return TextNode.valueOf(text).toString();
    }
}
