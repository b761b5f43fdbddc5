package shop;

import dev.lifecycle.spring.LifecycleHandler;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.stereotype.Component;
import org.springframework.util.Assert;

/** Its first call for each order fails. */
@Component
class Invoices {

    record InvoiceDue(long order) {}

    final List<Long> tried = new CopyOnWriteArrayList<>();

    @LifecycleHandler(durable = true, retryDelay = "1h")
    void send(InvoiceDue due) {
        tried.add(due.order());
        Assert.state(Collections.frequency(tried, due.order()) > 1, "The printer is busy");
    }
}
