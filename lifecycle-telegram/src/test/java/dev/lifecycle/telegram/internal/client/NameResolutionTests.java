package dev.lifecycle.telegram.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Names mean what they mean to the JVM. Here its only source is a hosts file, so no name server is asked. */
class NameResolutionTests extends ClientFixture {

    @TempDir
    Path directory;

    /** Takes a token, an API URL and perhaps a proxy, and prints how each of two attempts ends. */
    static final class Caller {
        public static void main(String[] arguments) {
            ClientOptions options = ClientOptions.of(arguments[0])
                    .apiUrl(URI.create(arguments[1]))
                    .proxy(arguments.length > 2 ? URI.create(arguments[2]) : null);
            try (var bus = new LifecycleBus();
                    var client = new BotApiClient(ClientSettings.of(options), bus)) {
                for (int attempt = 0; attempt < 2; attempt++) {
                    String result = client.callOnce("getMe", new byte[] {'{', '}'}, Duration.ofSeconds(30), () -> {})
                            .handle((answer, failure) -> failure == null ? "reached" : failure.getMessage())
                            .join();
                    System.out.println("result " + result);
                }
            }
        }
    }

    private List<String> resultsWith(String hosts, String server, String... proxy) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "-Djdk.net.hosts.file=" + Files.writeString(directory.resolve("hosts"), hosts),
                "-cp",
                System.getProperty("java.class.path"),
                Caller.class.getName(),
                telegram.token(),
                "http://" + server + ":" + telegram.apiUrl().getPort()));
        command.addAll(List.of(proxy));
        try (var process = new ChildJvm(directory, command)) {
            assertThat(process.awaitExit()).isZero();
            return process.printed("result ");
        }
    }

    @Test
    void aNameThatTheJvmDoesNotKnowIsNotLookedUpElsewhere() throws IOException {
        assertThat(resultsWith("", "bot-api.test")).hasSize(2).allMatch(result -> result.contains("UnknownHost"));
    }

    @Test
    void theFirstAttemptGetsPastAnAddressThatRefuses() throws IOException {
        // Bound but not listening, so that it refuses.
        try (var refusing = new Socket()) {
            assumeThatCode(() -> refusing.bind(
                            new InetSocketAddress("127.0.0.2", telegram.apiUrl().getPort())))
                    .doesNotThrowAnyException();

            assertThat(resultsWith("127.0.0.2 localhost\n127.0.0.1 localhost\n", "localhost"))
                    .containsExactly("reached", "reached");
        }
    }

    @Test
    void onlyAProxysOwnNameIsResolvedHere() throws IOException {
        try (var proxy = new ScriptedServer(
                socket -> ScriptedServer.relay(socket, telegram.apiUrl().getPort(), ""))) {
            assertThat(resultsWith("127.0.0.1 proxy.test\n", "bot-api.test", "http://proxy.test:" + proxy.port()))
                    .containsExactly("reached", "reached");
        }
    }
}
