package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.ScriptedServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.telegram.telegrambots.meta.api.methods.GetMe;

/** The fixture checks every logger's output, at TRACE. */
class TokenSecrecyTests extends ClientFixture {

    private final ClientOptions impatient = options().requestTimeout(Duration.ofMillis(300));

    private void assertFailsCleanly(Runnable call) {
        List<Object> hooks = new CopyOnWriteArrayList<>();
        try (var listening = bus.on("client", event -> hooks.add(event))) {
            Throwable failure = catchThrowable(call::run);
            assertThat(failure).isInstanceOf(TelegramException.class);
            assertThat(bus.awaitIdle(Duration.ofSeconds(30))).isTrue();
            var trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            assertThat(hooks).isNotEmpty();
            assertThat(trace + " " + hooks + client + options()).doesNotContainIgnoringCase("tests-only");
        }
    }

    @Test
    void failedCallsAndDownloadsDoNotShowIt() {
        String echo = telegram.token()
                + URLEncoder.encode(telegram.token(), UTF_8)
                + telegram.token().replace("_", "%5F");
        String file = telegram.addFile(new byte[1]);
        var caller = client(impatient);
        for (Answer answer : List.of(
                Answer.error(400, echo),
                Answer.raw(502, "text/html", echo.getBytes(UTF_8)),
                Answer.reset(),
                Answer.silence())) {
            telegram.intercept(call -> call.is("getFile") ? null : answer);
            assertFailsCleanly(() -> caller.execute(new GetMe()));
            assertFailsCleanly(() -> caller.download(file));
        }
        telegram.intercept(call -> Answer.ok("\"" + echo + "\""));
        assertFailsCleanly(() -> caller.execute(new GetMe()));
    }

    @Test
    void aServerThatEchoesTheRequestOrIsGoneDoesNotShowIt() throws IOException {
        BotApiClient caller;
        try (var echo = new ScriptedServer(socket -> {
            ScriptedServer.write(socket, ScriptedServer.readHead(socket).substring("POST ".length()));
            socket.getInputStream().readAllBytes();
        })) {
            caller = client(impatient.apiUrl(echo.url()));
            assertFailsCleanly(() -> caller.execute(new GetMe()));
        }
        assertFailsCleanly(() -> caller.execute(new GetMe()));
    }

    @Test
    void aLocalServersMissingFileDoesNotShowIt(@TempDir Path directory) {
        String path = directory.toUri().getPath() + telegram.token() + "/a.txt";
        answerFirst(Answer.ok("{\"file_id\":\"a\",\"file_unique_id\":\"a\",\"file_path\":\"" + path + "\"}"));
        assertFailsCleanly(() -> client.download("a"));
    }
}
