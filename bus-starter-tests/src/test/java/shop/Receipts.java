package shop;

import dev.lifecycle.spring.LifecycleHandler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.stereotype.Component;
import org.springframework.util.Assert;

@Component
class Receipts {

    final List<Long> sent = new CopyOnWriteArrayList<>();

    @LifecycleHandler(afterCommit = true, key = "#order.id", condition = "#order.id != 0")
    void send(OrderPaid order) {
        Assert.isTrue(order.id() > 0, "No such order");
        sent.add(order.id());
    }
}
