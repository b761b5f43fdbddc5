package dev.lifecycle.examples.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.events.DurableEvents;
import dev.lifecycle.events.EventOptions;
import dev.lifecycle.examples.events.Receipts.OrderPaid;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

class EventExampleTests {

    private final String url = Postgres.shared().newDatabase();
    private final List<String> receipts = new CopyOnWriteArrayList<>();

    @EnableAutoConfiguration
    static class Application {}

    @Test
    void inSpring() {
        var clock = new AdjustableClock();
        try (var context = new SpringApplicationBuilder(
                        Application.class, Payments.class, Receipts.class, Subscriptions.class)
                .web(WebApplicationType.NONE)
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(AdjustableClock.class, () -> clock);
                    beans.registerBean(Receipts.Mailer.class, () -> (email, key) -> receipts.add(email));
                })
                .run("--spring.datasource.url=" + url)) {
            context.getBean(JdbcTemplate.class).execute("CREATE TABLE orders (id BIGINT, paid BOOLEAN)");
            Subscriptions subscriptions = context.getBean(Subscriptions.class);

            context.getBean(Payments.class).pay(17, "ann@example.com");
            subscriptions.subscribe(1);
            subscriptions.subscribe(2);
            subscriptions.unsubscribe(1);
            clock.advance(Duration.ofDays(31));

            Waits.eventually(() -> assertThat(receipts).containsExactly("ann@example.com"));
            Waits.eventually(() -> assertThat(subscriptions.done)
                    .containsExactlyInAnyOrder(new Subscriptions.RenewalDue(2), new Subscriptions.ReportDue()));
        }
    }

    @Test
    void inPlainJava() throws SQLException {
        DataSource dataSource = Postgres.dataSource(url);
        try (var bus = new LifecycleBus();
                var events = DurableEvents.postgres(bus, dataSource, new EventOptions())) {
            var options = new HandlerOptions<OrderPaid>().durable("receipt").key(OrderPaid::id);
            bus.register(OrderPaid.class, options, order -> sendReceipt(order.email()));
            events.start();

            try (Connection connection = dataSource.getConnection()) {
                events.inTransaction(connection, () -> bus.publish(new OrderPaid(17, "ann@example.com")));
            }
            Waits.eventually(() -> assertThat(receipts).containsExactly("ann@example.com"));
        }
    }

    private void sendReceipt(String email) {
        receipts.add(email);
    }
}
