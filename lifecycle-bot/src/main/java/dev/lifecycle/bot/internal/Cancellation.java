package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.JobState;
import java.util.Optional;

/** A user's request to cancel, which may have overtaken the update that it means. */
record Cancellation(Delivery request) {

    /** As {@link Delivery#cancelOthers}. */
    boolean run() {
        boolean found = false;
        for (Job job : request.inbox.queue.startedJobs()) {
            var other = (Delivery) job;
            if (other.state() == JobState.HANDLING && concerns(other)) {
                // One that was told to end before is still running, so nothing that waits is meant instead.
                found |= other.cancel() || other.interruption() != null;
            }
        }
        return found || (!request.update().isStopRequest() && cancelLatestWaiting());
    }

    private boolean cancelLatestWaiting() {
        String lane = request.orderKey;
        if (lane == null) {
            return false;
        }
        Optional<Job> cancelled = request.inbox
                .queue
                .cancelLatest(lane, request.row().position(), job -> isRequestToBot((Delivery) job))
                .exceptionally(nothingIsQueued -> Optional.empty())
                .join();
        // One that had started answers its own press.
        if (cancelled.orElse(null) instanceof Delivery other
                && other.interruption() == null
                && IncomingUpdate.BUTTON.equals(other.update().type())) {
            request.inbox.adapter.answerPress(other.update(), null);
        }
        return cancelled.isPresent();
    }

    /** A notice of what the user did, such as leaving the chat, must still be handled. */
    private boolean isRequestToBot(Delivery waiting) {
        String type = waiting.update().type();
        return (IncomingUpdate.MESSAGE.equals(type) || IncomingUpdate.BUTTON.equals(type)) && concerns(waiting);
    }

    private boolean concerns(Delivery other) {
        // A cancelled update is not kept, and a payment's money has already moved.
        if (!other.precedes(request) || other.update().isPayment() || other.update() instanceof SceneEvent) {
            return false;
        }
        IncomingUpdate update = request.update();
        if (update.isStopRequest()) {
            // The platform's stop button may name no user. It belongs to one draft, whose handler may have ended.
            return other.hasDraft(update.stoppedDraft()) && (update.sender() == null || other.hasSameSenderAs(request));
        }
        return other.hasSameSenderAs(request);
    }
}
