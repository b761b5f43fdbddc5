package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verify;

import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.LifecycleBus;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig
class MockEmitterTests {

    record Checkout(Emitter events) {

        void pay(String order) {
            events.fire("order.paid", order);
        }
    }

    @Configuration
    @Import(Checkout.class)
    @ImportAutoConfiguration(BusAutoConfiguration.class)
    static class Application {}

    @MockitoBean
    Emitter events;

    @Test
    void theEmitterCanBeMockedWhileTheBusStaysReal(@Autowired Checkout checkout, @Autowired LifecycleBus bus) {
        checkout.pay("17");

        verify(events).fire("order.paid", "17");
        assertThat(bus.statistics().eventCounts())
                .containsKey("core.init.complete")
                .doesNotContainKey("order.paid");
    }
}
