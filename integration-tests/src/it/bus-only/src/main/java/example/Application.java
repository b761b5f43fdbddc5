package example;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.ConfigUpdated;
import dev.lifecycle.spring.LifecycleHandler;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.CountDownLatch;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootApplication
class Application {

    private static final CountDownLatch EDITED = new CountDownLatch(1);

    public static void main(String[] arguments) throws InterruptedException {
        var context = SpringApplication.run(Application.class, arguments);
        LifecycleBus bus = context.getBean(LifecycleBus.class);
        System.out.println("order " + bus.emitSync("order.placed", "tea"));

        TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
        transactions.executeWithoutResult(transaction -> {
            bus.emitSync("order.paid", "coffee");
            transaction.setRollbackOnly();
        });
        transactions.executeWithoutResult(transaction -> bus.emitSync("order.paid", "tea"));

        context.getBean(MeterRegistry.class)
                .forEachMeter(
                        meter -> System.out.println("meter " + meter.getId().getName()));
        System.out.println("limit " + context.getEnvironment().getProperty("shop.limit"));
        EDITED.await();
    }

    @LifecycleHandler("order.placed")
    String wrap(String item) {
        return "wrapped " + item;
    }

    @LifecycleHandler(value = "order.paid", afterCommit = true)
    void ship(String item) {
        System.out.println("shipped " + item);
    }

    @LifecycleHandler
    void edited(ConfigUpdated update) {
        System.out.println("edited " + update.newConfig().get("shop.limit"));
        EDITED.countDown();
    }
}
