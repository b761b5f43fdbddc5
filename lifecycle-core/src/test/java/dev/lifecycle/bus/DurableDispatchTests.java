package dev.lifecycle.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.bus.internal.DurableEvent;
import dev.lifecycle.bus.internal.DurableSink;
import dev.lifecycle.bus.internal.Subscriber;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the bus hands to the runtime of durable events. */
class DurableDispatchTests extends BusFixture {

    @EventName("order.paid")
    record Paid(int id) {}

    private static final Hook<Paid> PAID = Hook.of("order.paid", Paid.class);

    private final List<DurableEvent> stored = new ArrayList<>();
    private Consumer<DurableEvent> storing = stored::add;

    @BeforeEach
    void registerDurableHandlers() {
        bus.register(PAID, new HandlerOptions<Paid>().durable("receipt").key(Paid::id), heard::add);
        bus.register(Hook.of("order", Paid.class), new HandlerOptions<Paid>().durable("audit"), heard::add);
        bus.register(PAID, new HandlerOptions<Paid>().durable("never").condition(paid -> false), heard::add);
    }

    static List<BiConsumer<Emitter, Paid>> calls() {
        return List.of(
                Emitter::publish,
                Emitter::publishAsync,
                (events, paid) -> events.emitSync(PAID, paid),
                (events, paid) -> events.emitOrThrow(PAID, paid),
                (events, paid) -> events.emit(PAID, paid),
                (events, paid) -> events.fire(PAID, paid),
                (events, paid) -> events.fireWhenRoom(PAID, paid));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void everyCallHandsOverOneEventWithAllItsHandlersOrFails(BiConsumer<Emitter, Paid> call) {
        assertThatThrownBy(() -> call.accept(bus, new Paid(1))).hasMessageContaining("durable handler");
        install();

        call.accept(bus, new Paid(2));
        drain();

        assertThat(heard).isEmpty();
        assertThat(stored).hasSize(1);
        assertThat(stored.get(0).recipients())
                .extracting(DurableEvent.Recipient::key)
                .containsExactly("2", null);
        storing = event -> {
            throw new SecurityException();
        };
        assertThatThrownBy(() -> call.accept(bus, new Paid(3))).isInstanceOf(SecurityException.class);
    }

    @Test
    void outsideATransactionAnEventThatAHandlerRefusesIsNotStored() {
        install();
        bus.register(PAID, -1, paid -> {
            throw new SecurityException();
        });

        assertThatThrownBy(() -> bus.publish(new Paid(1))).isInstanceOf(SecurityException.class);
        assertThatThrownBy(() -> bus.emitOrThrow(PAID, new Paid(1))).isInstanceOf(SecurityException.class);

        assertThat(stored).isEmpty();
    }

    private void install() {
        DurableDispatch.of(bus).install(new DurableSink() {
            @Override
            public void store(DurableEvent event) {
                storing.accept(event);
            }

            @Override
            public void subscribed(Subscriber subscriber) {}

            @Override
            public void unsubscribed(Subscriber subscriber) {}
        });
    }
}
