package dev.lifecycle.benchmarks.bus;

import com.google.common.eventbus.EventBus;
import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.LifecycleBus;
import java.util.List;
import java.util.function.Consumer;
import net.engio.mbassy.bus.MBassador;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One event to its handlers on the caller's thread. Run it with {@code -t 2} for two threads. */
public class EmitSyncBenchmark extends Defaults {

    private static final int CALLS_BETWEEN_CHANGES = 1 << 16;

    public enum Candidate {
        ANNOTATED,
        API,
        PARENT,
        WILDCARD,
        DIRECTED,
        PUBLISH,
        CHANGING,
        PUBLISH_CHANGING,
        PUBLISH_EVENT,
        EVENT_LISTENER,
        EVENT_LISTENER_PAYLOAD,
        MULTICASTER,
        GUAVA,
        MBASSADOR,
        GREENROBOT
    }

    @State(Scope.Thread)
    public static class Event {
        final Ping ping = new Ping();
    }

    @Param
    public Candidate candidate = Candidate.ANNOTATED;

    @Param({"0", "1", "10", "100"})
    public int handlers;

    private List<Object> subscribers = List.of(); // MBassador holds them weakly
    private Consumer<Ping> publish = ping -> {};

    @Setup
    public void open() {
        subscribers = Handlers.distinct(handlers, PingSubscriber.class);
        publish = publisher();
        var ping = new Ping();
        publish.accept(ping);
        requireHits(ping, handlers);
    }

    @Benchmark
    public void publish(Event event) {
        publish.accept(event.ping);
    }

    private Consumer<Ping> publisher() {
        return switch (candidate) {
            case ANNOTATED -> emitSync(annotated(Ping.HOOK.name()));
            case API -> emitSync(Contexts.busWithListeners(handlers));
            case PARENT -> emitSync(annotated("bench"));
            case WILDCARD -> emitSync(annotated("*"));
            case DIRECTED -> emitSync(annotated(Ping.HOOK.name()).to("bench"));
            case PUBLISH -> byClass()::publish;
            case CHANGING -> {
                LifecycleBus bus = annotated(Ping.HOOK.name());
                yield neverHot(
                        emitSync(bus),
                        () -> bus.on(Ping.HOOK, new PingListener()).close());
            }
            case PUBLISH_CHANGING -> {
                LifecycleBus bus = byClass();
                yield neverHot(
                        bus::publish,
                        () -> bus.on(Ping.class, new PingListener()).close());
            }
            case PUBLISH_EVENT ->
                Contexts.withBus(Handlers.distinct(handlers, PingClassHandlerBean.class), "")::publishEvent;
            case EVENT_LISTENER ->
                Contexts.plain(Handlers.distinct(handlers, PingEventListenerBean.class))::publishEvent;
            case EVENT_LISTENER_PAYLOAD -> {
                var context = Contexts.plain(Handlers.distinct(handlers, PingPayloadListenerBean.class));
                yield ping -> context.publishEvent(ping.plain);
            }
            case MULTICASTER -> Contexts.multicaster(handlers)::multicastEvent;
            case GUAVA -> {
                var bus = new EventBus();
                subscribers.forEach(bus::register);
                yield bus::post;
            }
            case MBASSADOR -> {
                var bus = new MBassador<Ping>(error -> {});
                subscribers.forEach(bus::subscribe);
                yield bus::publish;
            }
            case GREENROBOT -> {
                var bus = org.greenrobot.eventbus.EventBus.builder()
                        .logNoSubscriberMessages(false)
                        .sendNoSubscriberEvent(false)
                        .build();
                subscribers.forEach(bus::register);
                yield bus::post;
            }
        };
    }

    private LifecycleBus annotated(String listen) {
        return Contexts.bus(Handlers.distinct(handlers, PingHandlerBean.class), listen);
    }

    private LifecycleBus byClass() {
        return Contexts.bus(Handlers.distinct(handlers, PingClassHandlerBean.class), "");
    }

    /** Changes the handlers so often that the event never gets the call sites of a hot one, which most events never do. */
    private static Consumer<Ping> neverHot(Consumer<Ping> publisher, Runnable change) {
        var calls = new int[1];
        return ping -> {
            if (++calls[0] % CALLS_BETWEEN_CHANGES == 0) {
                change.run();
            }
            publisher.accept(ping);
        };
    }

    private static Consumer<Ping> emitSync(Emitter bus) {
        return ping -> bus.emitSync(Ping.HOOK, ping);
    }
}
