package dev.lifecycle.spring.slack;

import static org.assertj.core.api.Assertions.assertThat;

import com.slack.api.app_backend.SlackSignature;
import com.slack.api.app_backend.slash_commands.payload.SlashCommandPayload;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnMessage;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.FakeSlack;
import dev.lifecycle.test.TestKit;
import dev.lifecycle.testing.Ports;
import dev.lifecycle.testing.Waits;
import jakarta.servlet.Filter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;

@ParameterizedClass
@EnumSource(
        value = WebApplicationType.class,
        names = {"SERVLET", "REACTIVE"})
@ExtendWith(OutputCaptureExtension.class)
class SlackHttpIntegrationTests extends BotApplicationFixture {

    @Parameter
    WebApplicationType type;

    @AutoClose
    private final TestKit kit = TestKit.start();

    private final FakeSlack slack = kit.use(FakeSlack.start());

    static class Shop {

        @OnCommand
        Reply shop(SlashCommandPayload command) {
            return Reply.text("Choose, " + command.getText()).row(Button.of("Tea", "buy"));
        }

        @OnButton
        Reply buy() {
            return Reply.text("Bought").replacing();
        }

        @OnMessage
        String repeat(UpdateContext context) {
            return context.text();
        }

        /** As Spring Security's filters may, which makes the container consume a form's body. */
        @Bean
        Filter parameterReader() {
            return (request, response, chain) -> {
                request.getParameter("any");
                chain.doFilter(request, response);
            };
        }
    }

    @Test
    void eventsCommandsAndPressesArriveSignedAndNoSecretShows(CapturedOutput output) {
        String base = "http://127.0.0.1:" + Ports.unused() + "/app";
        run(
                application(Shop.class).web(type),
                "server.port=" + URI.create(base).getPort(),
                "server.servlet.context-path=/app",
                "spring.webflux.base-path=/app",
                "logging.level.com.slack=trace",
                "logging.level.dev.lifecycle=trace",
                "management.endpoints.web.exposure.include=env,configprops,lifecycle",
                "management.endpoint.env.show-values=always",
                "management.endpoint.configprops.show-values=always",
                "lifecycle.slack.app-id=" + slack.appId(),
                "lifecycle.slack.token=" + slack.token(),
                "lifecycle.slack.signing-secret=" + slack.signingSecret(),
                "lifecycle.slack.api-url=" + slack.apiUrl());
        URI events = URI.create(base + "/slack/events");

        // Nothing is served at the first URL, so the event has to be retried.
        slack.deliverTo(URI.create(base + "/elsewhere"));
        Conversation user = kit.newUser("slack").send("\u0416 & co");
        Waits.until(() -> slack.retries() > 0);
        slack.deliverTo(events);
        user.expectReply("\u0416 & co")
                .send("/shop \u0416 +1")
                .expectReply("Choose, \u0416 +1")
                .press("Tea")
                .expectEdit("Bought");

        String challenge = "{\"type\":\"url_verification\",\"challenge\":\"abc\"}";
        assertThat(post(events, challenge, slack.signingSecret()).body()).isEqualTo("abc");
        assertThat(post(events, challenge, "another secret").statusCode()).isEqualTo(401);
        String shown = Stream.of("env", "configprops", "lifecycle")
                .map(endpoint -> send(HttpRequest.newBuilder(URI.create(base + "/actuator/" + endpoint)))
                        .body())
                .collect(Collectors.joining());
        assertThat(shown).contains("lifecycle.slack.token", "signingSecret");
        assertThat(shown + output.getAll()).doesNotContain(slack.token(), slack.signingSecret(), "/respond/");
    }

    private static HttpResponse<String> post(URI url, String body, String secret) {
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        return send(HttpRequest.newBuilder(url)
                .header("X-Slack-Request-Timestamp", timestamp)
                .header("X-Slack-Signature", new SlackSignature.Generator(secret).generate(timestamp, body))
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
