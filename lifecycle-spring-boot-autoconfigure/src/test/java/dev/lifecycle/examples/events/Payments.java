package dev.lifecycle.examples.events;

import dev.lifecycle.bus.Emitter;
import dev.lifecycle.examples.events.Receipts.OrderPaid;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

@Component
class Payments {

    private final JdbcTemplate jdbc;
    private final Emitter bus;

    Payments(JdbcTemplate jdbc, Emitter bus) {
        this.jdbc = jdbc;
        this.bus = bus;
    }

    @Transactional
    public void pay(long id, String email) {
        jdbc.update("UPDATE orders SET paid = true WHERE id = ?", id);
        bus.publish(new OrderPaid(id, email));
    }
}
