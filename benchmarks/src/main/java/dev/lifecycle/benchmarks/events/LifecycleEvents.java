package dev.lifecycle.benchmarks.events;

import dev.lifecycle.benchmarks.events.OrderLoad.OrderPlaced;
import dev.lifecycle.bus.Emitter;
import dev.lifecycle.spring.LifecycleHandler;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** A durable handler with a key, and the defaults. */
@EnableAutoConfiguration
public class LifecycleEvents {

    public static void main(String[] arguments) throws Exception {
        try (var context = OrderLoad.start(LifecycleEvents.class)) {
            Emitter bus = context.getBean(Emitter.class);
            new OrderLoad(
                            context,
                            order -> bus.publish(new OrderPlaced(order)),
                            "SELECT 1 FROM lifecycle_inbox UNION ALL SELECT 1 FROM lifecycle_staged LIMIT 1")
                    .measure();
        }
    }

    @LifecycleHandler(durable = true, id = "count", key = "#p0.id")
    void on(OrderPlaced order) {
        OrderLoad.handle(order.id());
    }
}
