package dev.lifecycle.bot.internal.scenes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.IncomingUpdate.MessageStamp;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.internal.routing.Visit;
import dev.lifecycle.bot.store.Session;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SessionJsonTests {

    private static Session stored(String json) {
        return new Session("scene", "step", json, Instant.MAX);
    }

    @Test
    void stateKeepsItsPrecisionBesideTheVisit() throws IOException {
        var amount = new BigDecimal("0.10000000000000000000010");
        var visit = new Visit(List.of(7, 8), true, new MessageStamp(5, 1_700_000_000, false));
        String state = SessionJson.writeState(
                amount, Scene.named("scene", BigDecimal.class).definition());

        assertThat(SessionJson.read(
                        stored(SessionJson.write(state, visit, List.of("a \"b\""), 9, true)), BigDecimal.class))
                .isEqualTo(new SessionJson.Fields(amount, visit, List.of("a \"b\""), 9, true));
    }

    @Test
    void aStoreMayReorderAndSpaceTheFields() throws IOException {
        String json = "{\"state\": {\"a\": 1}, \"needsToken\": false, \"lifecycle.visit\": [7]}";

        assertThat(SessionJson.read(stored(json), Map.class))
                .isEqualTo(new SessionJson.Fields(
                        Map.of("a", 1), new Visit(List.of(7), false, null), List.of(), 0, false));
    }

    @Test
    void textOfFormatOneThatQuotesTheVisitIsStillText() throws IOException {
        String text = "{\"lifecycle.visit\":[7]}";
        String json =
                SessionJson.writeState(text, Scene.named("scene", String.class).definition());

        assertThat(SessionJson.read(stored(json), String.class))
                .isEqualTo(new SessionJson.Fields(text, Visit.UNKNOWN, List.of(), 0, false));
    }
}
