package dev.lifecycle.examples.events;

import dev.lifecycle.events.EventDelivery;
import dev.lifecycle.spring.LifecycleHandler;
import org.springframework.stereotype.Component;

@Component
class Receipts {

    public record OrderPaid(long id, String email) {}

    interface Mailer {
        void sendReceipt(String email, String idempotencyKey);
    }

    private final Mailer mailer;

    Receipts(Mailer mailer) {
        this.mailer = mailer;
    }

    @LifecycleHandler(durable = true, id = "receipt", key = "#order.id")
    void receipt(OrderPaid order) {
        mailer.sendReceipt(order.email(), EventDelivery.current().eventId());
    }
}
