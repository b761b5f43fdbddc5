package example;

import dev.lifecycle.spring.LifecycleHandler;
import org.springframework.stereotype.Component;

@Component
class Receipts {

    private final Mailer mailer;

    Receipts(Mailer mailer) {
        this.mailer = mailer;
    }

    @LifecycleHandler(durable = true, id = "receipt", key = "#order.id")
    void send(OrderPaid order) {
        mailer.send(order.email(), "Receipt for order " + order.id());
    }
}
