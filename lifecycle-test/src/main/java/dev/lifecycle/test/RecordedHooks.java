package dev.lifecycle.test;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.OwnerScope;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.bus.internal.DurableDispatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events of a bus from now on, as their last handler left them. As a test's parameter it begins empty. It needs no
 * bot. Thread-safe.
 */
public final class RecordedHooks implements AutoCloseable {

    private static final int PRINTED = 40;

    private record Event(String name, @Nullable Object payload) {}

    private final List<Event> events = new ArrayList<>();
    private volatile LifecycleBus bus;
    private final Patience patience;
    private final Supplier<String> conversations;
    private final Queue<Object> published = new ConcurrentLinkedQueue<>();
    private volatile Registration registration;

    RecordedHooks(LifecycleBus bus, Patience patience, Supplier<String> conversations) {
        this.bus = bus;
        this.patience = patience;
        this.conversations = conversations;
        this.registration = record(bus);
    }

    /** Goes on with the bus of a restarted application. */
    void moveTo(LifecycleBus next) {
        registration.close();
        bus = next;
        registration = record(next);
    }

    private Registration record(LifecycleBus recorded) {
        OwnerScope owner = recorded.owner("lifecycle-test");
        Registration byName = owner.register("*", Integer.MIN_VALUE, (payload, name) -> {
            synchronized (events) {
                events.add(new Event(name, payload));
            }
            return null;
        });
        // First, because a failing handler keeps a published event from the later ones.
        Registration byClass =
                owner.register(Object.class, new HandlerOptions<>().priority(Integer.MAX_VALUE), published::add);
        return () -> {
            byName.close();
            byClass.close();
        };
    }

    /** The bus is asked twice, since a durable handler may fire an event, and a fired one may store one. */
    static boolean isIdle(LifecycleBus bus) {
        return bus.awaitIdle(Duration.ZERO) && DurableDispatch.of(bus).isIdle() && bus.awaitIdle(Duration.ZERO);
    }

    /** Begins to record a bus of your own. */
    public static RecordedHooks on(LifecycleBus bus) {
        return new RecordedHooks(bus, new Patience(), () -> "");
    }

    /** Waits for an event of the hook, and gives the first one's payload. */
    public <T> T expect(Hook<T> hook) {
        return patience.until("the hook " + hook, () -> all(hook).stream().findFirst(), this::story);
    }

    /** Waits for an event of the hook whose payload fits, and gives that. */
    public <T> T expect(Hook<T> hook, Predicate<? super T> fits) {
        return patience.until(
                "the hook " + hook + " with a payload that fits",
                () -> all(hook).stream().filter(fits).findFirst(),
                this::story);
    }

    /** Waits for an event of exactly that name, with any payload or none. */
    public void expect(String name) {
        patience.until(
                "the hook " + name, () -> names().stream().filter(name::equals).findFirst(), this::story);
    }

    /** Waits for a published event of that type, from the bus or from Spring, and gives the first one. */
    public <T> T expect(Class<T> type) {
        return patience.until("an event of " + type, () -> all(type).stream().findFirst(), this::story);
    }

    /** Waits until the bus is idle, and expects that no event of that type was published. */
    public void expectNone(Class<?> type) {
        awaitIdle();
        if (!all(type).isEmpty()) {
            throw new Patience.Failure("Expected no event of " + type + ", but got " + all(type) + ".");
        }
    }

    /** The published events of that type so far, in order. */
    public <T> List<T> all(Class<T> type) {
        return published.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Waits until the bus is idle, and expects that there was no event of exactly that name. */
    public void expectNone(String name) {
        awaitIdle();
        if (names().contains(name)) {
            throw new Patience.Failure("Expected no hook " + name + "." + story());
        }
    }

    /** As {@link #expectNone(String)}. */
    public void expectNone(Hook<?> hook) {
        expectNone(hook.name());
    }

    /** The payloads of the hook so far, in order. */
    public <T> List<T> all(Hook<T> hook) {
        return snapshot().stream()
                .filter(event -> event.name().equals(hook.name()))
                .flatMap(event -> Stream.ofNullable(event.payload()))
                .filter(hook.payloadType()::isInstance)
                .map(hook.payloadType()::cast)
                .toList();
    }

    /** The names of all events so far, in order. */
    public List<String> names() {
        return snapshot().stream().map(Event::name).toList();
    }

    /** Stops recording. */
    @Override
    public void close() {
        registration.close();
    }

    private void awaitIdle() {
        if (!Patience.holdsWithin(patience.timeout, () -> isIdle(bus))) {
            throw new Patience.Failure("The bus did not come to rest." + story());
        }
    }

    private List<Event> snapshot() {
        synchronized (events) {
            return List.copyOf(events);
        }
    }

    private String story() {
        List<Event> all = snapshot();
        return all.stream()
                .skip(Math.max(0, all.size() - PRINTED))
                .map(event -> "\n  " + event.name() + " " + event.payload())
                .collect(Collectors.joining(
                        "", all.isEmpty() ? "\nNo hooks so far." : "\nThe last hooks:", conversations.get()));
    }
}
