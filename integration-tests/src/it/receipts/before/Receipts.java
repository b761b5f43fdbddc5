package example;

import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Component
class Receipts {

    private final Mailer mailer;

    Receipts(Mailer mailer) {
        this.mailer = mailer;
    }

    @EventListener
    void send(OrderPaid order) {
        mailer.send(order.email(), "Receipt for order " + order.id());
    }
}
