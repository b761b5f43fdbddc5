package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.monitor.Span;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes observations of updates, commands and calls. They carry ids and names, and nothing that anybody wrote. */
record BotObservations(ObservationRegistry registry) implements BotMonitor {

    @Override
    public Span updateBegan(String adapter, String type, String updateId, @Nullable String chatId) {
        Observation update = observation("lifecycle.update", adapter, "update", type)
                .lowCardinalityKeyValue("type", type)
                .highCardinalityKeyValue("update.id", updateId);
        return start(chatId == null ? update : update.highCardinalityKeyValue("chat.id", chatId));
    }

    @Override
    public Span commandBegan(String adapter, String command) {
        return start(observation("lifecycle.command", adapter, "command", command)
                .lowCardinalityKeyValue("command", command));
    }

    @Override
    public Span callBegan(String adapter, String method) {
        String name = method.toLowerCase(Locale.ROOT);
        return start(observation("lifecycle.call", adapter, "call", name).lowCardinalityKeyValue("method", name));
    }

    private Observation observation(String name, String adapter, String kind, String subject) {
        return Observation.createNotStarted(name, registry)
                .contextualName(kind + " " + subject)
                .lowCardinalityKeyValue("adapter", adapter);
    }

    private static Span start(Observation observation) {
        return new Observed(observation.start());
    }

    private record Observed(Observation observation) implements Span {

        @Override
        public Scope enter() {
            return observation.openScope()::close;
        }

        @Override
        public void end(String outcome, @Nullable Throwable failure) {
            observation
                    .lowCardinalityKeyValue("outcome", outcome)
                    .lowCardinalityKeyValue(
                            "error.type",
                            failure == null ? "none" : failure.getClass().getName());
            if (failure != null) {
                observation.error(new RedactedException(failure));
            }
            observation.stop();
        }
    }
}
