package dev.lifecycle.spring.bus;

import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.RecordedHooks;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** With a bot and the endpoint, which could not work on a mock. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = "management.endpoints.web.exposure.include=*")
@LifecycleTest
class MockBusTests {

    record Checkout(LifecycleBus bus, Emitter events) {

        @OnCommand
        String pay() {
            bus.fire("order.paid", 17);
            events.publish("receipt");
            return "Paid";
        }
    }

    @Configuration
    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    @Import(Checkout.class)
    static class Application {}

    @MockitoBean
    LifecycleBus bus;

    @Test
    void theApplicationsCallsReachTheMockAndNoOthersDo(Conversation ann, RecordedHooks hooks) {
        ann.send("/pay").expectReply("Paid");

        hooks.expect(Hooks.COMMAND_EXECUTED);
        verify(bus).fire("order.paid", 17);
        verify(bus).publish("receipt");
        verifyNoMoreInteractions(bus);
    }
}
