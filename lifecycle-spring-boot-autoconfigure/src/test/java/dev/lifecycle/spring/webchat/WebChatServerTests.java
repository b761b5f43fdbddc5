package dev.lifecycle.spring.webchat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.server.WebApp;
import dev.lifecycle.test.TestKit;
import dev.lifecycle.test.WebChatDriver;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.webchat.WebChatAdapter;
import dev.lifecycle.webchat.WebChatRequest;
import dev.lifecycle.webchat.WebChatResponse;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** The page on the real servers of both web stacks. */
@ExtendWith(OutputCaptureExtension.class)
class WebChatServerTests {

    private final HttpClient http = HttpClient.newHttpClient();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "WEBFLUX_ON_TOMCAT, spring.application.name=plain, /chat",
        "WEBFLUX_ON_NETTY, spring.webflux.base-path=/shop, /shop/chat",
        "MVC_ON_TOMCAT, lifecycle.webchat.path=/, ''",
        "MVC_ON_TOMCAT, server.servlet.context-path=/shop, /shop/chat",
        "MVC_ON_TOMCAT, spring.mvc.servlet.path=/mvc, /mvc/chat"
    })
    void theBotIsServedBelowTheApplicationsPath(WebApp.Stack stack, String property, String path, CapturedOutput output)
            throws Exception {
        try (var application = start(stack, "lifecycle.webchat.enabled=true", property);
                var kit = TestKit.start()) {
            assertThat(output).containsPattern("The web chat is at http://[\\w.]+:" + application.port + path + "\\R");
            URI page = URI.create(application.url(path.isEmpty() ? "/" : path));
            HttpResponse<String> index = send(HttpRequest.newBuilder(page));
            Matcher script = Pattern.compile("src=\"(.*)\"").matcher(index.body());
            assertThat(script.find()).isTrue();
            assertThat(index.headers().firstValue("Content-Security-Policy")).isPresent();
            assertThat(send(HttpRequest.newBuilder(page.resolve(script.group(1))))
                            .body())
                    .contains("connection.run()");

            kit.use(WebChatDriver.at(page));
            kit.newUser("webchat")
                    .send("/echo ж")
                    .expectReply("ж")
                    .send("/echo two")
                    .expectReply("two");

            var hello = HttpRequest.newBuilder(page.resolve(path + "/webchat/hello"))
                    .POST(HttpRequest.BodyPublishers.ofString("{}"));
            assertThat(send(hello.setHeader("Origin", "http://127.0.0.1:1")).statusCode())
                    .isEqualTo(403);
            hello.setHeader("Origin", application.url(""));
            assertThat(send(hello).body()).contains("\"title\":\"Chat\"", "\"hooks\":false");
            assertThat(send(hello.POST(HttpRequest.BodyPublishers.ofString(" ".repeat(33_000))))
                            .statusCode())
                    .isEqualTo(413);
        }
    }

    @ParameterizedTest
    @CsvSource({"WEBFLUX_ON_NETTY, false", "WEBFLUX_ON_TOMCAT, true", "MVC_ON_TOMCAT, true"})
    void aServletContainerKeepsNoConnectionsForThousandsOfPages(WebApp.Stack stack, boolean closes) throws Exception {
        try (var application = start(stack, "lifecycle.webchat.enabled=true");
                var browser = new Socket(InetAddress.getByName("127.0.0.1"), application.port)) {
            WebChatAdapter adapter = application.context.getBean(WebChatAdapter.class);
            Waits.until(() -> arrives(adapter));
            Waits.until(() -> IntStream.range(0, 2001).allMatch(visitor -> arrives(adapter)));

            browser.getOutputStream()
                    .write("GET /chat HTTP/1.1\r\nHost: localhost\r\nConnection: keep-alive\r\n\r\n".getBytes(UTF_8));

            var answer = new BufferedReader(new InputStreamReader(browser.getInputStream(), UTF_8));
            assertThat(answer.lines()
                            .takeWhile(line -> !line.isEmpty())
                            .anyMatch("Connection: close"::equalsIgnoreCase))
                    .isEqualTo(closes);
        }
    }

    private static boolean arrives(WebChatAdapter adapter) {
        WebChatResponse hello = post(adapter, "hello", "", "{}".getBytes(UTF_8));
        // The answer names the visitor, which is all that a poll needs.
        return post(adapter, "poll", hello.headers().get("Set-Cookie"), hello.body())
                        .status()
                == 200;
    }

    private static WebChatResponse post(WebChatAdapter adapter, String call, String cookie, byte[] body) {
        Map<String, List<String>> headers = Map.of("Origin", List.of("http://localhost"), "Cookie", List.of(cookie));
        return adapter.handle(new WebChatRequest(
                        "POST",
                        URI.create("http://localhost/"),
                        "/webchat/" + call,
                        InetAddress.getLoopbackAddress(),
                        name -> headers.getOrDefault(name, List.of()),
                        body))
                .join();
    }

    @Test
    void itIsOffByDefault() throws Exception {
        try (var application = start(WebApp.Stack.WEBFLUX_ON_NETTY)) {
            assertThat(application.context.getBeanNamesForType(Adapter.class)).isEmpty();
            assertThat(send(HttpRequest.newBuilder(URI.create(application.url("/chat"))))
                            .statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void aMissingDependencyAndAClusterAreNamed() {
        var runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(WebChatAutoConfiguration.class))
                .withPropertyValues("lifecycle.webchat.enabled=true");

        runner.withClassLoader(new FilteredClassLoader("dev.lifecycle.webchat"))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("Add the dependency"));
        runner.withPropertyValues("lifecycle.cluster.enabled=true")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("cannot run in a cluster"));
    }

    @Test
    void aPageThatNoServerServesIsPointedOut(CapturedOutput output) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(WebChatAutoConfiguration.class))
                .withPropertyValues("lifecycle.webchat.enabled=true")
                .run(context -> assertThat(output).contains("Add spring-boot-starter-webmvc"));
    }

    private WebApp start(WebApp.Stack stack, String... properties) {
        return new WebApp(
                stack,
                EchoCommand.class,
                Stream.concat(Stream.of(properties), Stream.of("lifecycle.storage.directory=" + directory))
                        .toArray(String[]::new));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.version(HttpClient.Version.HTTP_1_1).build(), HttpResponse.BodyHandlers.ofString());
    }

    static class EchoCommand {

        @OnCommand
        String echo(String text) {
            return text;
        }
    }
}
