package dev.lifecycle.examples.events;

import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.spring.LifecycleHandler;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Component
class Subscriptions {

    record RenewalDue(long customer) {}

    record ReportDue() {}

    final List<Object> done = new CopyOnWriteArrayList<>();
    private final EventScheduler scheduler;

    Subscriptions(EventScheduler scheduler) {
        this.scheduler = scheduler;
    }

    void subscribe(long customer) {
        scheduler.schedule("renew:" + customer, Duration.ofDays(30), new RenewalDue(customer));
    }

    void unsubscribe(long customer) {
        scheduler.cancel("renew:" + customer);
    }

    @LifecycleHandler
    void renew(RenewalDue due) {
        done.add(due);
    }

    @EventListener(ApplicationReadyEvent.class)
    void planReport() {
        scheduler.schedule("report", "0 30 2 * * *", ZoneId.of("Europe/Berlin"), new ReportDue());
    }

    @LifecycleHandler
    void report(ReportDue due) {
        done.add(due);
    }
}
