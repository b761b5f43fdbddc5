package dev.lifecycle.benchmarks.events;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The least that a stored event can cost: one more insert, a handler that is called after the commit, and deletes in batches.
 * It has no JSON mapper, no order, no retries and no recovery.
 */
@EnableAutoConfiguration
public class OneMoreInsert {

    private static final long MILLIS_BETWEEN_DELETES = 20;
    private static final BlockingQueue<Integer> HANDLED = new LinkedBlockingQueue<>();

    public static void main(String[] arguments) throws Exception {
        ScheduledExecutorService deleter = Executors.newSingleThreadScheduledExecutor();
        try (var context = OrderLoad.start(OneMoreInsert.class)) {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.execute("CREATE TABLE events (id INT PRIMARY KEY, payload TEXT)");
            deleter.scheduleWithFixedDelay(() -> deleteHandled(jdbc), 0, MILLIS_BETWEEN_DELETES, TimeUnit.MILLISECONDS);
            new OrderLoad(context, order -> publish(jdbc, order), "SELECT 1 FROM events LIMIT 1").measure();
        } finally {
            deleter.shutdown();
        }
    }

    private static void publish(JdbcTemplate jdbc, int order) {
        jdbc.update("INSERT INTO events VALUES (?, ?)", order, "{\"id\":" + order + "}");
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                OrderLoad.handle(order);
                HANDLED.add(order);
            }
        });
    }

    private static void deleteHandled(JdbcTemplate jdbc) {
        List<Integer> ids = new ArrayList<>();
        if (HANDLED.drainTo(ids) > 0) {
            jdbc.update("DELETE FROM events WHERE id = ANY (?)", (Object)
                    ids.stream().mapToInt(Integer::intValue).toArray());
        }
    }
}
