package dev.lifecycle.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class EventClassExampleTests {

    record OrderPaid(long id) {}

    static class Mail {
        final List<String> sent = new CopyOnWriteArrayList<>();

        @LifecycleHandler(afterCommit = true, key = "#order.id", condition = "#order.id > 0")
        void receipt(OrderPaid order) {
            sent.add("Receipt for " + order.id());
        }
    }

    @Test
    void inSpring() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(BusAutoConfiguration.class))
                .withBean(Mail.class)
                .run(context -> {
                    context.publishEvent(new OrderPaid(17));

                    Waits.eventually(
                            () -> assertThat(context.getBean(Mail.class).sent).containsExactly("Receipt for 17"));
                });
    }

    @Test
    void inPlainJava() {
        List<String> log = new CopyOnWriteArrayList<>();
        try (var bus = new LifecycleBus()) {
            bus.on(OrderPaid.class, order -> log.add("Paid: " + order.id()));
            bus.publish(new OrderPaid(17));

            var byOrder = new HandlerOptions<OrderPaid>().key(OrderPaid::id).concurrency(4);
            bus.owner("Mail").register(OrderPaid.class, byOrder, order -> log.add("Receipt for " + order.id()));
            bus.publishAsync(new OrderPaid(18));
        }

        assertThat(log).containsExactlyInAnyOrder("Paid: 17", "Paid: 18", "Receipt for 18");
    }
}
