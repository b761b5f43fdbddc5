package dev.lifecycle.benchmarks.events;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** db-scheduler, tuned: lock-and-fetch, 32 threads and a poll every 20 ms. */
@EnableAutoConfiguration
public class DbSchedulerEvents {

    private static final String TABLE = """
            CREATE TABLE scheduled_tasks (
                task_name TEXT NOT NULL, task_instance TEXT NOT NULL, task_data BYTEA, priority SMALLINT,
                execution_time TIMESTAMPTZ NOT NULL, picked BOOLEAN NOT NULL, picked_by TEXT, version BIGINT NOT NULL,
                last_success TIMESTAMPTZ, last_failure TIMESTAMPTZ, last_heartbeat TIMESTAMPTZ, consecutive_failures INT,
                PRIMARY KEY (task_name, task_instance));
            CREATE INDEX ON scheduled_tasks (execution_time);
            CREATE INDEX ON scheduled_tasks (last_heartbeat)""";

    public static void main(String[] arguments) throws Exception {
        try (var context = OrderLoad.start(DbSchedulerEvents.class)) {
            context.getBean(JdbcTemplate.class).execute(TABLE);
            OneTimeTask<Integer> task = Tasks.oneTime("count", Integer.class)
                    .execute((instance, execution) -> OrderLoad.handle(instance.getData()));
            Scheduler scheduler = Scheduler.create(
                            new TransactionAwareDataSourceProxy(context.getBean(DataSource.class)), task)
                    .threads(32)
                    .pollUsingLockAndFetch(1.0, 4.0)
                    .pollingInterval(Duration.ofMillis(20))
                    .build();
            scheduler.start();
            new OrderLoad(
                            context,
                            order -> scheduler.schedule(task.instance(Integer.toString(order), order), Instant.now()),
                            "SELECT 1 FROM scheduled_tasks LIMIT 1")
                    .measure();
            scheduler.stop();
        }
    }
}
