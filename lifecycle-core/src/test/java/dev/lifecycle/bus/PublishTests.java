package dev.lifecycle.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.internal.EngineProbe;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PublishTests extends BusFixture {

    sealed interface OrderEvent {}

    record Placed(int id) implements OrderEvent {}

    @EventName("order.paid")
    record Paid(int id) implements OrderEvent {}

    @EventName("order..lost")
    record Misnamed() {}

    @Test
    void anEventReachesTheHandlersOfItsClassAndSupertypesByPriority() {
        bus.on(OrderEvent.class, event -> heard.add("any " + event));
        bus.on(Placed.class, event -> heard.add("placed"));
        bus.register(Record.class, new HandlerOptions<Record>().priority(1), event -> heard.add("first"));
        bus.on(int.class, heard::add);

        bus.publish(new Placed(1));
        bus.publish(7);

        assertThat(heard).containsExactly("first", "any Placed[id=1]", "placed", 7);
    }

    @Test
    void onlyAnEventWithADeclaredNameReachesNamesParentsAndTheWildcard() {
        bus.publish(new Paid(0)); // so that its route is known before the handlers come
        for (String name : List.of("*", "order", "order.paid")) {
            bus.on(name, (payload, event) -> heard.add(name + " hears " + event));
        }
        bus.on(Paid.class, heard::add);

        bus.publish(new Placed(1));
        bus.publish(new Paid(1));

        assertThat(heard)
                .containsExactly(
                        new Paid(1), "order.paid hears order.paid", "order hears order.paid", "* hears order.paid");
        assertThat(bus.statistics().eventCounts())
                .containsEntry("order.paid", 2L)
                .containsEntry(Placed.class.getName(), 1L);
        assertThatThrownBy(() -> bus.publish(new Misnamed())).hasMessageContainingAll("Misnamed", "empty segment");
    }

    @Test
    void noResultReplacesTheEvent() {
        bus.on(Paid.class, (paid, event) -> new Paid(2));
        bus.on("order.paid", (paid, event) -> new Paid(3));
        bus.on("order", heard::add);

        bus.publish(new Paid(1));

        assertThat(heard).containsExactly(new Paid(1));
    }

    @Test
    void aFailureStopsTheLaterHandlersAndReachesThePublisherAlsoOnAHotRoute() {
        var calls = new AtomicInteger();
        bus.on(Placed.class, placed -> calls.incrementAndGet());
        bus.register(Placed.class, new HandlerOptions<Placed>().condition(placed -> placed.id() < 0), placed -> {
            throw new SecurityException("refused");
        });
        bus.on(Placed.class, placed -> calls.incrementAndGet());

        assertThatThrownBy(() -> bus.publish(new Placed(-1))).isInstanceOf(SecurityException.class);
        IntStream.range(0, EngineProbe.HOT).forEach(id -> bus.publish(new Placed(id)));
        assertThatThrownBy(() -> bus.publish(new Placed(-1))).isInstanceOf(SecurityException.class);

        assertThat(calls).hasValue(2 * EngineProbe.HOT + 2);
        assertThat(failures).isEmpty();
    }

    @Test
    void inTheBackgroundAFailureIsReportedWithItsPayload() {
        bus = LifecycleBus.builder()
                .errorHandler(BusErrorHandler.of(heard::add))
                .build();
        var refusal = new SecurityException();
        bus.owner("Fraud").on(Paid.class, paid -> {
            throw refusal;
        });
        bus.on(Paid.class, heard::add);

        bus.publishAsync(new Paid(1));
        drain();

        assertThat(heard).containsExactly(new HandlerFailure("order.paid", "Fraud", new Paid(1), refusal), new Paid(1));
    }

    @Test
    void ownersDirectAndRemoveHandlersByClass() {
        bus.owner("Mail").on(Placed.class, placed -> heard.add("mail " + placed.id()));
        bus.owner("Stock").on(Placed.class, placed -> heard.add("stock " + placed.id()));

        bus.to("Stock").publish(new Placed(1));
        bus.publish(new Placed(2));
        bus.owner("Mail").close();
        bus.publish(new Placed(3));

        assertThat(heard).containsExactly("stock 1", "mail 2", "stock 2", "stock 3");
        assertThat(bus.listHooks()).isEqualTo(Map.of(Placed.class.getName(), 1));
    }
}
