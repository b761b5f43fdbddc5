package dev.lifecycle.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimeLimitsTests {

    private final AdjustableClock clock = new AdjustableClock();
    private final TimeLimits limits = new TimeLimits();

    @BeforeEach
    void setClock() {
        limits.setClock(clock);
    }

    private boolean accepts(String method, String parameters) {
        return limits.refusalOf(new ApiCall(method, FakeJson.parse(parameters), Map.of())) == null;
    }

    private long acceptedOfThirty(String method) {
        return IntStream.range(0, 30)
                .filter(i -> accepts(method, "{\"chat_id\":1}"))
                .count();
    }

    @Test
    void draftsAndChatActionsShareTwentyInFiveSecondsAndFortyInThirty() {
        assertThat(acceptedOfThirty("sendMessageDraft")).isEqualTo(20);
        clock.advance(Duration.ofSeconds(6));
        assertThat(acceptedOfThirty("sendChatAction")).isEqualTo(20);
        clock.advance(Duration.ofSeconds(6));
        assertThat(acceptedOfThirty("sendMessageDraft")).isZero();
        assertThat(accepts("sendMessageDraft", "{\"chat_id\":2}")).isTrue();
        assertThat(accepts("sendMessage", "{\"chat_id\":1}")).isTrue();
        clock.advance(Duration.ofSeconds(19));
        assertThat(acceptedOfThirty("sendChatAction")).isEqualTo(20);
    }

    @Test
    void aPressCanBeAnsweredForFifteenSeconds() {
        String answer = "{\"callback_query_id\":\"q\"}";
        String ephemeral = "{\"chat_id\":-1,\"ephemeral_message_parameters\":" + answer + "}";
        assertThat(accepts("sendMessage", ephemeral)).isFalse();

        limits.noteUpdate("callback_query", "{\"id\":\"q\"}");
        assertThat(accepts("answerCallbackQuery", answer)).isTrue();
        assertThat(accepts("sendMessage", ephemeral)).isTrue();

        clock.advance(Duration.ofSeconds(16));
        assertThat(accepts("answerCallbackQuery", answer)).isFalse();
        assertThat(accepts("sendMessage", ephemeral)).isFalse();
    }
}
