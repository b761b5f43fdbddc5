package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.queue.spi.QueueStore;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where an update was when it failed. It is stored among the sessions, with the failure and for as long, so that a replay
 * cannot answer another question than the one that the user saw.
 *
 * @param scene empty if the update met no session
 * @param takenByStep whether the step had the update, and not another handler while the user was at that step
 */
record FailurePoint(String scene, String step, int visit, boolean takenByStep) {

    static final FailurePoint OUTSIDE = new FailurePoint("", "", 0, false);

    static FailurePoint at(@Nullable ActiveStep active, boolean takenByStep) {
        return active == null
                ? OUTSIDE
                : new FailurePoint(
                        active.entry().scene().name(),
                        active.step().name(),
                        active.visit().id(),
                        takenByStep);
    }

    static FailurePoint read(Session entry) {
        String[] fields = entry.state().split(" ", 2);
        return new FailurePoint(
                entry.scene(), entry.step(), Integer.parseInt(fields[0]), Boolean.parseBoolean(fields[1]));
    }

    SessionChange toChange(String updateId, Instant now) {
        // The heap drops the failure within this time. A database renews the entry for as long as it keeps the failure.
        Instant expiry = now.plus(QueueStore.FAILED_RETENTION).plus(Duration.ofDays(1));
        return new SessionChange(
                SessionKeys.failureOf(updateId), new Session(scene, step, visit + " " + takenByStep, expiry));
    }

    /** Refuses the replay unless the session is still in the same visit. */
    void requireStillAt(@Nullable ActiveStep active) {
        if (!equals(at(active, takenByStep))) {
            throw new ReplayRefusedException(
                    scene.isEmpty()
                            ? "The replay is refused: it would move a scene that the update was not known to be in when it failed"
                            : "The replay is refused: the update failed at step '%s' of scene '%s', which has moved on since"
                                    .formatted(step, scene));
        }
    }
}
