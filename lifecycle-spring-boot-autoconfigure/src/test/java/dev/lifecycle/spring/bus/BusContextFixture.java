package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.LifecycleBus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.core.NestedExceptionUtils;

/** Contexts with the bus, a list in which handlers note what they hear, and the failures of handlers. */
abstract class BusContextFixture {

    static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Handlers reach it statically, so that a test's beans need no wiring. */
    static final List<Object> HEARD = new CopyOnWriteArrayList<>();

    final List<Throwable> failures = new CopyOnWriteArrayList<>();
    final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BusAutoConfiguration.class, BusMetricsAutoConfiguration.class))
            .withBean(BusErrorHandler.class, () -> (event, owner, failure) -> failures.add(failure));

    @BeforeEach
    void forget() {
        HEARD.clear();
    }

    /** With Hikari's pool of ten. No test of it writes, so each connection may have a database of its own. */
    ApplicationContextRunner withTransactions() {
        return runner.withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class,
                        DataSourceTransactionManagerAutoConfiguration.class,
                        TransactionAutoConfiguration.class))
                .withPropertyValues("spring.datasource.url=jdbc:sqlite::memory:");
    }

    static void onBus(ApplicationContextRunner runner, ThrowingConsumer<LifecycleBus> test) {
        runner.run(context -> test.accept(context.getBean(LifecycleBus.class)));
    }

    static void drain(LifecycleBus bus) {
        assertThat(bus.awaitIdle(PATIENCE)).isTrue();
    }

    static void assertRefused(ApplicationContextRunner runner, String... words) {
        runner.run(context -> assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(words));
    }
}
