package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.handler.MutableSpan;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.spring.actuate.BotObservationTests.Spans;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

class BusObservationTests {

    record Paid(int id) {}

    /** The handlers that Boot's tracing module sets up. */
    static class Tracers {
        final Spans spans = new Spans();
        final Tracing tracing = spans.tracing();

        @Bean
        Tracer tracer() {
            return new BraveTracer(tracing.tracer(), new BraveCurrentTraceContext(tracing.currentTraceContext()));
        }

        @Bean
        ObservationRegistry observations(Tracer tracer) {
            var propagator = new BravePropagator(tracing);
            var registry = ObservationRegistry.create();
            registry.observationConfig()
                    .observationHandler(new FirstMatchingCompositeObservationHandler(
                            new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                            new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                            new DefaultTracingObservationHandler(tracer)));
            return registry;
        }
    }

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(BusAutoConfiguration.class, BusObservationAutoConfiguration.class))
            .withUserConfiguration(Tracers.class);

    @Test
    void eachHandlerHasASpanThatLastsAsLongAsItsWorkAndQuotesNothing() {
        runner.run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            Spans spans = context.getBean(Tracers.class).spans;
            var sending = new CompletableFuture<Void>();
            bus.owner("Shop").on("order.paid", order -> bus.fire("mail", order));
            bus.owner("Mail").on("mail", (order, event) -> sending);
            bus.on(Hook.of("order", String.class), skipped -> {});

            Observation.createNotStarted("request", context.getBean(ObservationRegistry.class))
                    .observe(() -> bus.emitSync("order.paid", 1));
            assertThat(spans.paths()).containsExactly("request > handle order.paid", "request");
            sending.completeExceptionally(new IllegalStateException("ann@example.org"));
            assertThat(bus.awaitIdle(Duration.ofSeconds(30))).isTrue();

            assertThat(spans.paths()).endsWith("request > handle order.paid > handle mail");
            assertThat(spans.ended.get(2).tags()).containsEntry("owner", "Mail").containsEntry("event", "mail");
            assertThat(spans.ended.get(2).error()).hasMessage(IllegalStateException.class.getName());
        });
    }

    @Test
    void aStoredEventContinuesItsTraceInAnotherApplication() {
        Map<String, String> headers = new HashMap<>();
        List<MutableSpan> ended = new ArrayList<>();
        runner.run(context -> {
            Observation.createNotStarted("request", context.getBean(ObservationRegistry.class))
                    .observe(() -> headers.putAll(DurableDispatch.of(context.getBean(LifecycleBus.class))
                            .currentTrace()));
            ended.addAll(context.getBean(Tracers.class).spans.ended);
        });

        runner.run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            bus.on(Paid.class, paid -> {});
            DurableDispatch.of(bus)
                    .recipientsOf(new Paid(1))
                    .get(0)
                    .subscriber()
                    .invoke("paid", new Paid(1), headers)
                    .get();
            ended.addAll(context.getBean(Tracers.class).spans.ended);
        });

        assertThat(ended).extracting(MutableSpan::name).containsExactly("store event", "request", "handle paid");
        assertThat(ended)
                .extracting(MutableSpan::traceId)
                .containsOnly(ended.get(0).traceId());
    }
}
