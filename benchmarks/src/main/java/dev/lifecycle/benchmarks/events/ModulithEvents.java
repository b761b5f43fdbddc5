package dev.lifecycle.benchmarks.events;

import dev.lifecycle.benchmarks.events.OrderLoad.OrderPlaced;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.modulith.events.ApplicationModuleListener;

/** Spring Modulith on JDBC, with completion by delete. */
@EnableAutoConfiguration
public class ModulithEvents {

    public static void main(String[] arguments) throws Exception {
        try (var context = OrderLoad.start(
                ModulithEvents.class,
                "--spring.modulith.events.jdbc.schema-initialization.enabled=true",
                "--spring.modulith.events.completion-mode=delete")) {
            new OrderLoad(
                            context,
                            order -> context.publishEvent(new OrderPlaced(order)),
                            "SELECT 1 FROM event_publication LIMIT 1")
                    .measure();
        }
    }

    @ApplicationModuleListener
    public void on(OrderPlaced order) {
        OrderLoad.handle(order.id());
    }
}
