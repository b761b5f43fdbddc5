package dev.lifecycle.spring.events;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.events.internal.EventQueueStatus;
import dev.lifecycle.events.internal.EventRuntime;
import dev.lifecycle.queue.QueueState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Down while the storage of durable events is unreachable, or one of their queues is stalled. Events that wait for a
 * handler are named but leave it up, since that is the normal state of an old replica during a rolling deploy.
 */
record EventsHealthIndicator(EventsLifecycle lifecycle) implements HealthIndicator {

    @Override
    public Health health() {
        EventRuntime runtime = lifecycle.runtime();
        Health.Builder health = Health.up();
        try {
            for (EventQueueStatus queue : runtime == null ? List.<EventQueueStatus>of() : runtime.status()) {
                health.withDetail(queue.backlog().queue(), details(queue));
                if (queue.state() == QueueState.UNREACHABLE || queue.state() == QueueState.STALLED) {
                    health.down();
                }
            }
        } catch (StorageException outage) {
            health.down().withDetail("problem", "The storage is unreachable. The log has the cause.");
        }
        return health.build();
    }

    private static Map<String, Object> details(EventQueueStatus queue) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", queue.state().name().toLowerCase(Locale.ROOT));
        details.put("backlog", queue.backlog().due());
        details.put("scheduled", queue.backlog().later());
        details.put("ageSeconds", queue.backlog().oldestAge().toSeconds());
        details.put("failed", queue.backlog().failed());
        if (queue.waiting() > 0) {
            details.put("waiting", queue.waiting());
            details.put("waitingFor", queue.missing());
        }
        return details;
    }
}
