package dev.lifecycle.benchmarks.events;

import dev.lifecycle.benchmarks.harness.Samples;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.spring.LifecycleHandler;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;

/** Holds a million schedules that are not due, and times others beside them. */
@EnableAutoConfiguration
public class PendingSchedules {

    private static final int PENDING = 1_000_000;
    private static final int TIMED = 1000;
    private static final int IDLE_SECONDS = 10;
    private static final BlockingQueue<Long> LATE_MILLIS = new LinkedBlockingQueue<>();

    /** Copies the one stored schedule, since a million calls would take minutes. */
    private static final String MULTIPLY = """
            INSERT INTO lifecycle_staged (queue, entry_id, name, payload, priority, attempts, due_at)
            SELECT queue, 'copy ' || n, 'copy ' || n, payload, priority, attempts, due_at + n
            FROM lifecycle_staged, generate_series(2, ?) AS n""";

    record Due(long atMillis) {}

    public static void main(String[] arguments) throws Exception {
        try (var context = OrderLoad.start(PendingSchedules.class)) {
            EventScheduler scheduler = context.getBean(EventScheduler.class);
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            scheduler.schedule("first", Duration.ofDays(30), new Due(0));
            jdbc.update(MULTIPLY, PENDING);
            jdbc.execute("VACUUM ANALYZE lifecycle_staged");

            Duration before = cpu();
            Thread.sleep(IDLE_SECONDS * 1000L);
            Duration idle = cpu().minus(before);

            // The first time loads the classes.
            timeSchedules(scheduler);
            List<Long> late = timeSchedules(scheduler);
            ManagementFactory.getMemoryMXBean().gc();
            Samples lateness = Samples.of(late, millis -> millis);
            OrderLoad.report(
                    Samples.format(ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed()
                            / 1e6),
                    Samples.format(idle.toMillis() / (double) IDLE_SECONDS),
                    Samples.format(lateness.median()),
                    Samples.format(lateness.percentile(99)));
        }
    }

    private static List<Long> timeSchedules(EventScheduler scheduler) throws InterruptedException {
        long first = System.currentTimeMillis() + 3000;
        for (int i = 0; i < TIMED; i++) {
            scheduler.schedule("timed " + i, Instant.ofEpochMilli(first + i * 5L), new Due(first + i * 5L));
        }
        List<Long> late = new ArrayList<>();
        while (late.size() < TIMED) {
            late.add(LATE_MILLIS.take());
        }
        return late;
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    @LifecycleHandler
    void on(Due due) {
        LATE_MILLIS.add(System.currentTimeMillis() - due.atMillis());
    }
}
