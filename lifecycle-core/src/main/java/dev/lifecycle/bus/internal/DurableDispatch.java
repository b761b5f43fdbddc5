package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.DurableEvent.Recipient;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Joins a bus to the runtime of its durable events, which the bus itself does not know. Thread-safe. */
public final class DurableDispatch {

    private final SubscriptionRegistry registry;
    private final Invoker invoker;
    private final ReactiveGuard reactive;
    private volatile BooleanSupplier idleCheck = () -> true;

    DurableDispatch(SubscriptionRegistry registry, Invoker invoker, ReactiveGuard reactive) {
        this.reactive = reactive;
        this.registry = registry;
        this.invoker = invoker;
    }

    /** That of the bus. */
    public static DurableDispatch of(LifecycleBus bus) {
        return BusEngine.of(bus).durable;
    }

    /** Tells the sink of the present durable handlers, then of each change and each event. It replaces an earlier one. */
    public void install(DurableSink sink) {
        registry.install(sink);
    }

    /** Sets what tells that no stored event is running or due. It replaces an earlier check. */
    public void onIdleCheck(BooleanSupplier check) {
        idleCheck = check;
    }

    /** Whether no stored event is running or due. For tests: it may read the database. */
    public boolean isIdle() {
        return idleCheck.getAsBoolean();
    }

    /** Every registered handler, durable or not. One owner's are in the order of their registration. */
    public List<Subscriber> subscribers() {
        return List.copyOf(registry.all());
    }

    /** The name under which events of that class are published: the declared one, or else that of the class. */
    public String nameOf(Class<?> type) {
        return registry.route(type).event;
    }

    /** The handlers, durable or not, that {@code publish} would reach with the event. */
    public List<Recipient> recipientsOf(Object event) {
        EventRoute route = registry.route(event.getClass());
        return recipients(route.all, route.event, event);
    }

    /** The handlers, durable or not, that an event of that name would reach with the payload. */
    public List<Recipient> recipientsOf(String name, @Nullable Object payload) {
        EventRoute route = registry.route(name);
        return recipients(route.all, route.event, payload);
    }

    /** Throws if this thread may be in a reactive transaction that a change to that event or schedule would ignore. */
    public void requireVisibleTransaction(String name) {
        reactive.check(name);
    }

    /** The headers of this thread's trace, empty without one. */
    public Map<String, String> currentTrace() {
        HandlerTracer tracer = invoker.tracer;
        return tracer == null ? Map.of() : tracer.currentTrace();
    }

    /** Hands the event to the sink, if a durable handler wants it. */
    void store(EventRoute route, @Nullable Object payload) {
        Subscription[] handlers = route.durable;
        List<Recipient> recipients = handlers == null ? List.of() : recipients(handlers, route.event, payload);
        if (!recipients.isEmpty()) {
            sinkFor(route.event, recipients)
                    .store(new DurableEvent(route.event, payload, recipients, transaction(), currentTrace()));
        }
    }

    /** As {@link #store}, for a caller that must not block. */
    CompletableFuture<Void> storeWithoutWaiting(EventRoute route, @Nullable Object payload) {
        Subscription[] handlers = route.durable;
        List<Recipient> recipients = handlers == null ? List.of() : recipients(handlers, route.event, payload);
        return recipients.isEmpty()
                ? CompletableFuture.allOf()
                : sinkFor(route.event, recipients)
                        .storeWithoutWaiting(
                                new DurableEvent(route.event, payload, recipients, transaction(), currentTrace()));
    }

    private DurableSink sinkFor(String event, List<Recipient> recipients) {
        DurableSink sink = registry.sink();
        if (sink == null) {
            throw new IllegalStateException(
                    ("'%s' has a durable handler, owned by '%s', but this bus has no storage for " + "durable events.")
                            .formatted(event, recipients.get(0).subscriber().owner()));
        }
        return sink;
    }

    /** The transaction that an event would belong to if this thread triggered it now, or null. */
    public @Nullable EventTransaction transaction() {
        EventTransaction own = invoker.transactions.get();
        if (own != null) {
            return own;
        }
        EventTransaction inherited = invoker.state().transaction;
        return inherited == null || inherited.fate().getNow(false) ? null : new OnAnotherThread(inherited);
    }

    private static List<Recipient> recipients(Subscription[] handlers, String event, @Nullable Object payload) {
        List<Recipient> recipients = new ArrayList<>(handlers.length);
        for (Subscription handler : handlers) {
            if (handler.wants(event, payload)) {
                recipients.add(new Recipient(handler, handler.keyOf(event, payload)));
            }
        }
        return recipients;
    }

    /** The transaction of the event that led to this one. Its outcome counts, but its connection is another thread's. */
    private record OnAnotherThread(EventTransaction transaction) implements EventTransaction {

        @Override
        public @Nullable Connection connectionTo(DataSource dataSource) {
            return null;
        }

        @Override
        public CompletableFuture<Boolean> fate() {
            return transaction.fate();
        }

        @Override
        public void then(Runnable action) {
            transaction.then(action);
        }

        @Override
        public void checkBeforeCommit(Runnable check) {
            transaction.checkBeforeCommit(check);
        }
    }
}
