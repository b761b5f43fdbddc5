package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.Waits;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.Principal;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

class LifecycleEndpointTests extends BotApplicationFixture {

    private static final String EXPOSE_ALL = "management.endpoints.web.exposure.include=*";
    private static final String GRANT = "management.endpoint.lifecycle.access=unrestricted";
    private static final String UNLOAD = "{'action':'unload','plugin':'shop'}";

    private final HttpClient http = HttpClient.newHttpClient();

    @BotPlugin("shop")
    static class Shop {
        volatile boolean broken = true;

        @OnCommand
        String order(String text) {
            if (broken) {
                throw new IllegalArgumentException(text);
            }
            return text;
        }

        @LifecycleHandler(value = "shop.opened", priority = 7)
        void opened() {}

        @BotRunner(every = "1h")
        void restock() {}
    }

    @ParameterizedTest
    @EnumSource(names = {"REACTIVE", "SERVLET"})
    void exposedItShowsNoContentAndChangesNothing(WebApplicationType type) throws Exception {
        var app = run(application(Shop.class).web(type), EXPOSE_ALL);
        long id = failOnce(app);

        assertThat(post(app, UNLOAD).statusCode()).isEqualTo(405);

        JsonNode report = report(app);
        assertThat(report.get("hooks"))
                .contains(json("{'event':'shop.opened','owner':'shop','priority':7,'once':false}"));
        assertThat(report.get("plugins")).containsExactly(json("{'name':'shop','status':'loaded'}"));
        assertThat(report.at("/runners/0/interval").asText()).isEqualTo("PT1H");
        assertThat(report.at("/adapters/0/status").asText()).isEqualTo("started");
        assertThat(report.at("/adapters/0/failedUpdates/0/id").asLong()).isEqualTo(id);
        assertThat(report.at("/adapters/0/failedUpdates/0/errorType").asText())
                .isEqualTo("java.lang.IllegalArgumentException");
        assertThat(report.toString())
                .doesNotContain("my-diary", telegram.token().split(":")[1]);
    }

    @ParameterizedTest
    @EnumSource(names = {"REACTIVE", "SERVLET"})
    void withWriteAccessItChangesPluginsAndReplays(WebApplicationType type) throws Exception {
        var app = run(application(Shop.class).web(type), EXPOSE_ALL, GRANT);
        long id = failOnce(app);
        app.getBean(Shop.class).broken = false;
        String replay = "{'action':'replay','adapter':'telegram','update':'" + id + "'}";

        assertThat(succeeds(app, UNLOAD)).isTrue();
        assertThat(report(app).at("/plugins/0/status").asText()).isEqualTo("unloaded");
        assertThat(succeeds(app, "{'action':'load','plugin':'shop'}")).isTrue();
        assertThat(succeeds(app, "{'action':'reload','plugin':'shop'}")).isTrue();
        assertThat(succeeds(app, "{'action':'reload-all'}")).isTrue();
        assertThat(succeeds(app, replay)).isTrue();

        assertThat(telegram.awaitTexts(1, 2)).endsWith("my-diary");
        assertThat(succeeds(app, replay)).isFalse();
        for (String wrong : List.of(
                "{}",
                "{'action':'burn'}",
                "{'action':'load'}",
                "{'action':'load','plugin':'shoe'}",
                "{'action':'replay','adapter':'telegram'}")) {
            assertThat(post(app, wrong).statusCode()).as(wrong).isEqualTo(400);
        }
    }

    @Test
    void aFailureHasItsHandlerAndChatButNoValues() throws Exception {
        var app = run(application(Shop.class).web(WebApplicationType.REACTIVE), EXPOSE_ALL);
        long id = failOnce(app);

        JsonNode inbox = queue(app, "inbox:telegram");

        assertThat(inbox.get("failed").asInt()).isOne();
        assertThat(inbox.at("/failures/0/id").asLong()).isEqualTo(id);
        assertThat(inbox.at("/failures/0/key").asText()).isEqualTo("1");
        assertThat(inbox.at("/failures/0/handler").asText()).contains("order");
        assertThat(inbox.at("/failures/0/errorMessage").asText()).isEqualTo("******");
        assertThat(inbox.at("/failures/0/content").asText()).isEqualTo("******");
    }

    /** Stands in for the application's security: a header names the user's role. */
    static class RoleFromHeader extends HttpFilter {

        private static final long serialVersionUID = 1;

        @Override
        protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            String role = request.getHeader("Role");
            var asUser = new HttpServletRequestWrapper(request) {
                @Override
                public Principal getUserPrincipal() {
                    return () -> "operator";
                }

                @Override
                public boolean isUserInRole(String wanted) {
                    return wanted.equals(role);
                }
            };
            chain.doFilter(role == null ? request : asUser, response);
        }
    }

    @ParameterizedTest
    @CsvSource({"never, false, false", "always, true, true", "when-authorized, false, true"})
    void valuesShowOnlyToThoseWhoAreAllowed(String show, boolean toOthers, boolean toSupport) throws Exception {
        var app = run(
                application(Shop.class, RoleFromHeader.class).web(WebApplicationType.SERVLET),
                EXPOSE_ALL,
                "management.endpoint.lifecycle.show-values=" + show,
                "management.endpoint.lifecycle.roles=SUPPORT");
        failOnce(app);

        assertThat(report(app).toString().contains("my-diary")).isEqualTo(toOthers);
        assertThat(reportFor(app, "GUEST").contains("my-diary")).isEqualTo(toOthers);
        assertThat(reportFor(app, "SUPPORT").contains("\"errorMessage\":\"my-diary\""))
                .isEqualTo(toSupport);
        assertThat(reportFor(app, "SUPPORT").contains("/order my-diary")).isEqualTo(toSupport);
    }

    @Test
    void itDiscardsSomeAndReplaysTheRestInTheirOrder() throws Exception {
        var app = run(application(Shop.class).web(WebApplicationType.SERVLET), EXPOSE_ALL, GRANT);
        List<Long> ids = Stream.of("a", "b", "c", "d", "e")
                .map(text -> telegram.say(1, "/order " + text))
                .toList();
        Waits.until(() -> queue(app, "inbox:telegram").get("failed").asInt() == 5);
        app.getBean(Shop.class).broken = false;
        String discard = "{'action':'discard','queue':'inbox:telegram','ids':'" + ids.get(1) + "," + ids.get(3) + "'}";

        assertThat(count(app, discard)).isEqualTo(2);
        assertThat(post(app, discard).body()).contains("\"success\":false", "Not every id");
        assertThat(count(app, "{'action':'discard-all','queue':'inbox:telegram','errorType':'Other'}"))
                .isZero();
        assertThat(count(app, "{'action':'replay-all','queue':'inbox:telegram'}"))
                .isEqualTo(3);

        Waits.until(() -> telegram.textsSentTo(1).contains("e"));
        assertThat(telegram.textsSentTo(1))
                .filteredOn(text -> text.length() == 1)
                .containsExactly("a", "c", "e");
        assertThat(queue(app, "inbox:telegram").get("failures")).isEmpty();
        assertThat(post(app, "{'action':'replay-all','queue':'inbox:other'}").statusCode())
                .isEqualTo(400);
        assertThat(post(app, "{'action':'discard','queue':'inbox:telegram'}").statusCode())
                .isEqualTo(400);

        app.getBean(Shop.class).broken = true;
        telegram.say(1, "/order f");
        Waits.until(() -> queue(app, "inbox:telegram").get("failed").asInt() == 1);
        String bySimpleName =
                "{'action':'discard-all','queue':'inbox:telegram','errorType':'IllegalArgumentException'}";
        assertThat(count(app, bySimpleName)).isOne();
    }

    @Test
    void aRefusedReplyIsShownAndAStandByReplaysIt() throws Exception {
        run(Shop.class).getBean(Shop.class).broken = false;
        var standBy = run(
                application(Shop.class).web(WebApplicationType.REACTIVE),
                EXPOSE_ALL,
                GRANT,
                "management.endpoint.lifecycle.show-values=always");
        telegram.intercept(call -> call.is("sendMessage") ? Answer.error(400, "Bad Request: not today") : null);
        String order = "tea " + telegram.token();
        telegram.say(7, "/order " + order);
        Waits.until(() -> queue(standBy, "outbox:telegram").get("failed").asInt() == 1);
        JsonNode failure = queue(standBy, "outbox:telegram").at("/failures/0");

        assertThat(failure.get("key").asText()).isEqualTo("7");
        assertThat(failure.get("handler").asText()).contains("order");
        assertThat(failure.get("errorMessage").asText()).contains("not today");
        assertThat(failure.get("content").asText()).contains("tea").doesNotContain(telegram.token());

        telegram.intercept(call -> null);
        assertThat(succeeds(standBy, "{'action':'replay','queue':'outbox:telegram','ids':" + failure.get("id") + "}"))
                .isTrue();
        assertThat(telegram.awaitTexts(7, 1)).containsExactly(order);
    }

    @Test
    void itShowsAndSteersABroadcast() throws Exception {
        var app = run(
                application(Shop.class).web(WebApplicationType.REACTIVE),
                EXPOSE_ALL,
                GRANT,
                "lifecycle.telegram.rate-limit.enabled=true");
        app.getBean(Broadcasts.class).start("sale", LongStream.rangeClosed(1, 5000), Reply.text("my-diary"));
        Waits.until(() -> report(app).at("/adapters/0/broadcasts/0/sent").asInt() > 0);

        assertThat(succeeds(app, "{'action':'pause','broadcast':'sale'}")).isTrue();
        assertThat(post(app, "{'action':'pause','broadcast':'sale'}").body()).contains("It is paused");
        assertThat(succeeds(app, "{'action':'resume','adapter':'telegram','broadcast':'sale'}"))
                .isTrue();
        assertThat(succeeds(app, "{'action':'cancel','broadcast':'sale'}")).isTrue();
        assertThat(post(app, "{'action':'cancel','broadcast':'other'}").statusCode())
                .isEqualTo(400);

        JsonNode broadcast = report(app).at("/adapters/0/broadcasts/0");
        assertThat(broadcast.get("state").asText()).isEqualTo("cancelled");
        assertThat(broadcast.get("total").asInt()).isEqualTo(5000);
        assertThat(broadcast.toString()).doesNotContain("my-diary");
    }

    @Test
    void byDefaultItIsNotServed() throws Exception {
        var app = run(application(Shop.class).web(WebApplicationType.REACTIVE));

        assertThat(post(app, UNLOAD).statusCode()).isEqualTo(404);
        assertThat(app.getBeansOfType(LifecycleEndpoint.class)).isEmpty();
    }

    @Test
    void itWorksWithoutABot() throws Exception {
        var app = run(
                application(Shop.class).web(WebApplicationType.REACTIVE),
                EXPOSE_ALL,
                GRANT,
                "lifecycle.telegram.token=");

        assertThat(report(app).get("hooks").findValuesAsText("event")).contains("shop.opened");
        assertThat(report(app).get("adapters")).isEmpty();
        assertThat(post(app, UNLOAD).statusCode()).isEqualTo(400);
    }

    @Test
    void aStandBySaysThatItDoesNotHoldTheInbox() throws Exception {
        run(Shop.class);
        var standBy = run(application(Shop.class).web(WebApplicationType.REACTIVE), EXPOSE_ALL, GRANT);

        JsonNode adapter = report(standBy).at("/adapters/0");
        assertThat(adapter.get("inbox").asText()).isEqualTo("standing_by");
        assertThat(adapter.hasNonNull("failedUpdates")).isFalse();
        assertThat(post(standBy, "{'action':'replay','adapter':'telegram','update':'1'}")
                        .body())
                .contains("does not hold the inbox");
    }

    private long failOnce(ConfigurableApplicationContext app) {
        long id = telegram.say(1, "/order my-diary");
        Waits.until(() -> report(app).at("/adapters/0/failedUpdates").size() == 1);
        return id;
    }

    private JsonNode report(ConfigurableApplicationContext app) throws Exception {
        return new ObjectMapper()
                .readTree(
                        http.send(request(app).build(), BodyHandlers.ofString()).body());
    }

    private String reportFor(ConfigurableApplicationContext app, String role) throws Exception {
        return http.send(request(app).header("Role", role).build(), BodyHandlers.ofString())
                .body();
    }

    private JsonNode queue(ConfigurableApplicationContext app, String name) throws Exception {
        return report(app).get("queues").findParents("name").stream()
                .filter(queue -> queue.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private int count(ConfigurableApplicationContext app, String body) throws Exception {
        return json(post(app, body).body()).required("count").asInt();
    }

    private boolean succeeds(ConfigurableApplicationContext app, String body) throws Exception {
        return json(post(app, body).body()).required("success").asBoolean();
    }

    private HttpResponse<String> post(ConfigurableApplicationContext app, String body) throws Exception {
        var request = request(app)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(json(body).toString()));
        return http.send(request.build(), BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(ConfigurableApplicationContext app) {
        int port = ((WebServerApplicationContext) app).getWebServer().getPort();
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/lifecycle"));
    }

    private static JsonNode json(String singleQuoted) throws IOException {
        return new ObjectMapper().readTree(singleQuoted.replace('\'', '"'));
    }
}
