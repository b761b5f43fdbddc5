package dev.lifecycle.spring.actuate;

import dev.lifecycle.bus.internal.HandlerTracer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes an observation of each call of a handler on the bus. Names and owners can be made at run time, so they go on the
 * span alone, and not on the observation's timer. No payload does.
 */
record BusObservations(ObservationRegistry registry) implements HandlerTracer {

    /** The headers come from a span for the storing of the event, as they would from one for sending a message. */
    @Override
    public Map<String, String> currentTrace() {
        Map<String, String> headers = new HashMap<>();
        var sending = new SenderContext<Map<String, String>>((carrier, name, value) -> headers.put(name, value));
        sending.setCarrier(headers);
        Observation.createNotStarted("lifecycle.event.store", () -> sending, registry)
                .contextualName("store event")
                .start()
                .stop();
        return headers;
    }

    @Override
    public HandlerSpan start(String event, String owner, @Nullable Map<String, String> trace) {
        Observation observation = Observation.createNotStarted("lifecycle.handler", () -> contextOf(trace), registry)
                .contextualName("handle " + event)
                .highCardinalityKeyValue("event", event)
                .highCardinalityKeyValue("owner", owner)
                .start();
        return new Observed(observation, observation.openScope());
    }

    private static Observation.Context contextOf(@Nullable Map<String, String> trace) {
        if (trace == null || trace.isEmpty()) {
            return new Observation.Context();
        }
        var receiving = new ReceiverContext<Map<String, String>>(Map::get);
        receiving.setCarrier(trace);
        return receiving;
    }

    private record Observed(Observation observation, Observation.Scope scope) implements HandlerSpan {

        @Override
        public void leave() {
            scope.close();
        }

        @Override
        public void end(@Nullable Throwable failure) {
            if (failure != null) {
                observation
                        .highCardinalityKeyValue(
                                "error.type", failure.getClass().getName())
                        .error(new RedactedException(failure));
            }
            observation.stop();
        }
    }
}
