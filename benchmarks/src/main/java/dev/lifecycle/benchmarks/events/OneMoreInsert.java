package dev.lifecycle.benchmarks.events;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;

/** The transaction with a second row that is never read or deleted: the least that storing an event can cost. */
@EnableAutoConfiguration
public class OneMoreInsert {

    public static void main(String[] arguments) throws Exception {
        try (var context = OrderLoad.start(OneMoreInsert.class)) {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.execute("CREATE TABLE events (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, payload TEXT)");
            new OrderLoad(
                            context,
                            order -> {
                                jdbc.update("INSERT INTO events (payload) VALUES (?)", "{\"id\":" + order + "}");
                                OrderLoad.handle(order);
                            },
                            "SELECT 1 WHERE false")
                    .measure();
        }
    }
}
