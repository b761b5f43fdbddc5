package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.internal.Delivery.Interruption;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** Finds the update that a user's cancellation means, which it may have overtaken. Thread-safe. */
final class Cancellations {

    private final Set<Delivery> unfinished = ConcurrentHashMap.newKeySet();
    private final Predicate<Delivery> isWithdrawn;
    private final Executor callbacks;

    Cancellations(Predicate<Delivery> isWithdrawn, Executor callbacks) {
        this.isWithdrawn = isWithdrawn;
        this.callbacks = callbacks;
    }

    void track(Delivery delivery) {
        unfinished.add(delivery);
        delivery.whenOver(() -> unfinished.remove(delivery));
    }

    /** As {@link Delivery#cancelOthers}. */
    boolean cancelFor(Delivery requester) {
        boolean found = false;
        Delivery latestWaiting = null;
        for (Delivery other : unfinished) {
            if (other.row.position() >= requester.row.position() || !mayCancel(requester.update(), other.update())) {
                continue;
            }
            if (!other.hasReachedHandler()) {
                if (mayBeMeant(other)
                        && (latestWaiting == null || other.row.position() > latestWaiting.row.position())) {
                    latestWaiting = other;
                }
            } else if (other.handler() != null) {
                other.interrupt(Interruption.CANCELLED, callbacks);
                found = true;
            }
        }
        // A stop button stands below a draft, so its handler has begun.
        if (found || latestWaiting == null || requester.update().isStopRequest()) {
            return found;
        }
        latestWaiting.interrupt(Interruption.CANCELLED, callbacks);
        return true;
    }

    /** Only what the user has asked of the bot; a notice of what they did, such as leaving, must still be handled. */
    private boolean mayBeMeant(Delivery waiting) {
        String type = waiting.update().type();
        return (IncomingUpdate.MESSAGE.equals(type) || IncomingUpdate.BUTTON.equals(type))
                && !waiting.urgent
                && waiting.interruption() == null
                && !isWithdrawn.test(waiting);
    }

    private static boolean mayCancel(IncomingUpdate request, IncomingUpdate other) {
        // The money has moved, and a cancelled update is not kept.
        if (other.isPayment()) {
            return false;
        }
        Chat chat = request.chat();
        Chat otherChat = other.chat();
        Sender sender = request.sender();
        Sender otherSender = other.sender();
        boolean sameChat = Objects.equals(chat == null ? null : chat.id(), otherChat == null ? null : otherChat.id());
        if (sender == null) {
            // The platform's stop button names no user; it exists only where one user is in the chat.
            return sameChat && chat != null && request.isStopRequest();
        }
        return sameChat && otherSender != null && sender.id().equals(otherSender.id());
    }
}
