package dev.lifecycle.benchmarks.events;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** The transaction alone, which no subject can beat. */
@EnableAutoConfiguration
public class NoEvents {

    public static void main(String[] arguments) throws Exception {
        try (var context = OrderLoad.start(NoEvents.class)) {
            new OrderLoad(context, OrderLoad::handle, "SELECT 1 WHERE false").measure();
        }
    }
}
