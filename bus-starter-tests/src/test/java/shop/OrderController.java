package shop;

import dev.lifecycle.bus.LifecycleBus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrderController {

    private final LifecycleBus bus;

    OrderController(LifecycleBus bus) {
        this.bus = bus;
    }

    @PostMapping("/orders/{id}/payment")
    void pay(@PathVariable long id) {
        bus.publish(new OrderPaid(id));
    }
}
