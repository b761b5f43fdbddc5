package dev.lifecycle.webchat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the adapter does with requests that the page's own script would not make, or would make only rarely. */
class ProtocolTests {

    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path directory;

    private ChatApplication application;

    @AfterEach
    void stop() {
        if (application != null) {
            application.close();
        }
    }

    private void start(WebChatOptions options) throws IOException {
        application = new ChatApplication(directory, options);
    }

    @ParameterizedTest
    @CsvSource({
        "http://localhost:8080, http://localhost:8080, true, 200",
        "http://[::1]:8080, http://[::1]:8080, true, 200",
        "http://chat.example.com, https://chat.example.com, false, 200",
        "https://chat.example.com:443, https://chat.example.com, false, 200",
        "https://chat.example.com, http://chat.example.com, false, 403",
        "http://localhost:8080, http://localhost:8080, false, 403",
        "http://other.example.com, http://other.example.com, true, 403",
        "http://localhost:8080, http://localhost:8081, true, 403",
        "http://localhost:8080, null, true, 403",
        "http://localhost:8080, '', true, 403"
    })
    void onlyItsOwnPageOnAListedHostOrThisMachineIsServed(String server, String origin, boolean local, int status) {
        var adapter = new WebChatAdapter(new WebChatOptions().hosts(List.of("Chat.example.com")));
        var request = new WebChatRequest(
                "POST",
                URI.create(server + "/chat/webchat/hello"),
                "/webchat/hello",
                local ? InetAddress.getLoopbackAddress() : null,
                name -> name.equals("Origin") && !origin.isEmpty() ? List.of(origin) : List.of(),
                "{}".getBytes(UTF_8));

        assertThat(adapter.handle(request).join().status()).isEqualTo(status);
    }

    @Test
    void badInputIsRefusedAndTheChatGoesOn() throws IOException {
        start(new WebChatOptions());
        var page = new Page().arrive();
        for (String bad : List.of(
                "'id':'a'",
                "'text':'no id'",
                "'id':'a','text':[]",
                "'id':'a','text':' '",
                "'id':'a','text':'\\u0000'",
                "'id':'a','data':'no message'",
                "'id':'a','text':'both','stop':1",
                "'id':'a','text':'" + "x".repeat(4097) + "'",
                "{")) {
            assertThat(page.post("send", bad).join().status()).as(bad).isEqualTo(400);
        }
        assertThat(page.say("a", "x".repeat(WebChatRequest.MAX_BODY_BYTES))).isEqualTo(413);

        assertThat(page.say("a", "good")).isEqualTo(200);
        assertThat(page.nextChange().path("text").asText()).isEqualTo("Heard good");
    }

    @Test
    void aVisitorCannotBeAnotherOrGetTheirFilesOrHooks() throws IOException {
        start(new WebChatOptions().hooksPanel(true));
        var ann = new Page().arrive();
        var bob = new Page().arrive();
        ann.say("a", "/markup");
        String file = "'index':0,'change':'" + ann.nextChange().path("id").asText() + "'";

        assertThat(ann.post("file", file).join().body()).asString(UTF_8).isEqualTo(ChatApplication.MARKUP);
        assertThat(bob.post("file", file).join().status()).isEqualTo(404);
        assertThat(ann.signals).contains("command.matched");
        assertThat(bob.poll("").findValues("type")).isEmpty();
        bob.visitor = ann.visitor;
        assertThat(bob.say("b", "as Ann")).isEqualTo(401);
    }

    @Test
    void hooksAreNotShownByDefault() throws IOException {
        start(new WebChatOptions());
        var page = new Page().arrive();
        page.say("a", "/start");

        assertThat(page.nextChange().path("text").asText()).isEqualTo("Welcome");
        assertThat(page.signals).isEmpty();
    }

    @Test
    void theRateAndTheNumberOfVisitorsAreLimited() throws IOException {
        start(new WebChatOptions().visitorRate(1).maxVisitors(2));
        var ann = new Page().arrive();
        var bob = new Page().arrive();

        assertThat(List.of(ann.say("a", "1"), ann.say("b", "2"), bob.say("a", "3"), new Page().say("a", "4")))
                .containsExactly(200, 429, 200, 429);
    }

    @Test
    void aPageBeyondTheHeldRequestsIsToldToPauseAndAStopEndsTheHeldOnes() throws IOException {
        start(new WebChatOptions().maxHeldRequests(1));
        var ann = new Page().arrive();
        var bob = new Page().arrive();
        var held = ann.post("poll", "'wait':25,'cursor':" + ann.cursor);

        assertThat(bob.poll("").path("pause").asInt()).isEqualTo(2000);
        assertThat(held).isNotDone();
        application.bot.close();
        assertThat(held).isDone();
    }

    @Test
    void inACrowdNoBrowserKeepsItsConnection() throws IOException {
        start(new WebChatOptions().maxHeldRequests(1));
        var browser = new Page().arrive();
        browser.headers.put("Connection", "keep-alive");
        for (int count = 1; count < 8; count++) {
            new Page().arrive();
        }
        assertThat(browser.post("poll", "'wait':0").join().headers()).doesNotContainKey("Connection");

        var overHttp2 = new Page().arrive();

        assertThat(browser.post("poll", "'wait':0").join().headers()).containsEntry("Connection", "close");
        assertThat(overHttp2.post("poll", "'wait':0").join().headers()).doesNotContainKey("Connection");
    }

    @Test
    void aProxyOnThisMachineDoesNotMakeItsClientsLocal() throws IOException {
        start(new WebChatOptions());
        var page = new Page().arrive();
        page.headers.put("X-Forwarded-For", "192.0.2.1");

        assertThat(page.say("a", "hello")).isEqualTo(403);
    }

    @Test
    void aMessageThatIsNotAcknowledgedComesAgainUnderItsIdAfterARestart() throws Exception {
        start(new WebChatOptions());
        var page = new Page().arrive();
        page.say("a", "one");
        JsonNode first = page.nextChange();
        application.stop();
        application.start();

        assertThat(page.arrive().say("a", "one")).isEqualTo(200);
        assertThat(page.nextChange()).isEqualTo(first);
        page.poll(first.path("id").asText());

        page.say("b", "two");
        assertThat(page.nextChange().path("text").asText()).isEqualTo("Heard two");
        assertThat(application.heard).containsExactly("one", "two");
    }

    @Test
    void whatCannotWorkIsRefusedWithItsCause() {
        assertThatThrownBy(() -> new WebChatOptions().hosts(List.of("https://example.com")))
                .hasMessageContaining("no scheme");
        assertThatThrownBy(() -> new WebChatOptions().visitorRate(0)).hasMessageContaining("visitor-rate");
        var byId = new OutgoingMessage(Chat.of("a"), Reply.of(Media.photo("AgAD")), null, PayloadType.BASE64);
        assertThatThrownBy(() -> new WebChatAdapter(new WebChatOptions()).check(byId, false))
                .hasMessageContaining("no file ids");
    }

    private final class Page {

        final List<String> signals = new ArrayList<>();
        String visitor = "";
        long cursor;
        final Map<String, String> headers = new HashMap<>(Map.of("Origin", "http://localhost"));

        Page() throws IOException {
            WebChatResponse hello = post("hello", "'language':'en'").join();
            headers.put(
                    "Cookie", "other=1; " + hello.headers().get("Set-Cookie").split(";", 2)[0]);
            visitor = JSON.readTree(hello.body()).path("visitor").asText();
        }

        Page arrive() throws IOException {
            await().until(() -> post("poll", "'wait':0").join().status() == 200);
            cursor = 0;
            poll("");
            return this;
        }

        int say(String id, String text) {
            return post("send", "'id':'" + id + "','text':'" + text + "'")
                    .join()
                    .status();
        }

        JsonNode poll(String stored) throws IOException {
            JsonNode news = JSON.readTree(post("poll", "'stored':['" + stored + "'],'cursor':" + cursor)
                    .join()
                    .body());
            cursor = news.path("cursor").asLong();
            signals.addAll(news.path("signals").findValuesAsText("name"));
            return news;
        }

        JsonNode nextChange() {
            return await().atMost(Duration.ofSeconds(45))
                    .until(() -> poll("").path("changes").path(0), JsonNode::isObject);
        }

        CompletableFuture<WebChatResponse> post(String call, String fields) {

            return application.adapter.handle(new WebChatRequest(
                    "POST",
                    URI.create("http://localhost/chat/webchat/" + call),
                    "/webchat/" + call,
                    InetAddress.getLoopbackAddress(),
                    name -> headers.containsKey(name) ? List.of(headers.get(name)) : List.of(),
                    ("{'visitor':'" + visitor + "'," + fields + "}")
                            .replace('\'', '"')
                            .getBytes(UTF_8)));
        }
    }
}
