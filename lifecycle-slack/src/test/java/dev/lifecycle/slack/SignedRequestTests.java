package dev.lifecycle.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.slack.api.app_backend.SlackSignature;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SignedRequestTests extends SlackFixture {

    private static final String EVENT = """
            {"type":"event_callback","event_id":"Ev1",
             "event":{"type":"message","channel":"D7","user":"U7","text":"hello","ts":"1700000000.000001"}}""";

    private final SlackAdapter adapter = new SlackAdapter(optionsFor(slack).signingSecret(slack.signingSecret()));

    /** The SDK signs, so the check is compared with Slack's own code. */
    private SlackReceiver.Result post(String body, String secret, long ageSeconds) {
        String timestamp = Long.toString(Instant.now().getEpochSecond() - ageSeconds);
        Map<String, String> headers = Map.of(
                "X-Slack-Request-Timestamp",
                timestamp,
                "X-Slack-Signature",
                new SlackSignature.Generator(secret).generate(timestamp, body));
        return adapter.mountReceiver()
                .orElseThrow()
                .handle("POST", headers::get, () -> completedFuture(body.getBytes(UTF_8)))
                .join();
    }

    private int post(String body) {
        return post(body, slack.signingSecret(), 0).status();
    }

    @Test
    void onlyARecentRequestWithTheRightSignatureIsTakenAndOnlyOnce() {
        assertThat(post(EVENT)).isEqualTo(503);
        run(adapter, echo());

        assertThat(post(EVENT.replace("hello", "wrong"), "another secret", 0).status())
                .isEqualTo(401);
        assertThat(post(EVENT.replace("hello", "old"), slack.signingSecret(), 301)
                        .status())
                .isEqualTo(401);
        assertThat(post(EVENT.replace("hello", "early"), slack.signingSecret(), -600)
                        .status())
                .isEqualTo(401);
        assertThat(post(" ".repeat(SlackReceiver.MAX_BODY_BYTES) + EVENT)).isEqualTo(413);
        assertThat(List.of(post(""), post("{"), post("a=%"), post("{\"a\":".repeat(10_000))))
                .containsOnly(400);
        Waits.until(() -> post(EVENT) == 200);
        assertThat(post(EVENT)).isEqualTo(200);

        ann.expectReply("hello");
        Waits.until(() -> post(EVENT.replace("hello", "next").replace("000001", "000002")) == 200);
        ann.expectReply("next");
    }

    @Test
    void eventsAreExpectedUntilSlacksLastRetryAfterAStart() {
        assertThat(post(EVENT)).isEqualTo(503);
        run(adapter, echo());
        Waits.until(() -> post(EVENT) == 200);
        ann.expectReply("hello");

        kit.advance(Duration.ofMinutes(5));
        assertThat(adapter.isCatchingUp()).isTrue();
        kit.advance(Duration.ofMinutes(2));
        assertThat(adapter.isCatchingUp()).isFalse();
    }

    @Test
    void theChallengeIsAnsweredEvenBeforeTheBotRuns() {
        assertThat(post("{\"type\":\"url_verification\",\"challenge\":\"abc\"}", slack.signingSecret(), 0))
                .isEqualTo(new SlackReceiver.Result(200, "abc"));
    }

    @Test
    void aReceiverThatNobodyServesFailsTheStart() {
        assertThatThrownBy(() -> run(adapter, echo())).hasMessageContaining("has no way to receive");
    }
}
