package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.telegram.telegrambots.meta.api.interfaces.BotApiObject;
import org.telegram.telegrambots.meta.api.methods.GetFile;
import org.telegram.telegrambots.meta.api.methods.groupadministration.GetChatAdministrators;
import org.telegram.telegrambots.meta.api.methods.groupadministration.GetChatMember;
import org.telegram.telegrambots.meta.api.methods.send.SendDocument;
import org.telegram.telegrambots.meta.api.methods.webapp.AnswerWebAppQuery;
import org.telegram.telegrambots.meta.api.objects.InputFile;
import org.telegram.telegrambots.meta.api.objects.chatmember.ChatMember;
import org.telegram.telegrambots.meta.api.objects.inlinequery.inputmessagecontent.InputTextMessageContent;
import org.telegram.telegrambots.meta.api.objects.inlinequery.result.InlineQueryResultArticle;

/** Where the real server differs from what a client would first expect. */
class ServerQuirkTests extends ClientFixture {

    private static SendDocument document(String name) {
        return new SendDocument("1", new InputFile(new ByteArrayInputStream(new byte[] {1}), name));
    }

    @Test
    void everyTypeOfTheLibraryCanBeBlank() {
        assertThat(Specimens.CONCRETE_CLASSES)
                .filteredOn(type -> BotApiObject.class.isAssignableFrom(type) && !type.isEnum())
                // Results are only sent.
                .filteredOn(type -> !type.getName().contains("InlineQueryResult") && TelegramJson.isApiObject(type))
                .hasSizeGreaterThan(250)
                .filteredOn(type -> BlankInstances.of(type).isEmpty())
                .isEmpty();
    }

    @Test
    void aCallThatSucceededGivesAResult() {
        var article = new InlineQueryResultArticle("1", "Title", new InputTextMessageContent("text"));
        answerFirst(Answer.ok("{}"), Answer.ok("{\"message_id\":7,\"chat\":{\"id\":1}}"), Answer.ok("true"));

        assertThat(client.execute(new AnswerWebAppQuery("query", article)).getInlineMessageId())
                .isNull();
        assertThat(client.execute(message(1, "a")).getMessageId()).isEqualTo(7);
        assertThat(client.execute(message(1, "a")).getMessageId()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sale 20%Feb.pdf", "100%.txt", "a%20b+c.txt", "\"a\"; b.txt", "отчёт 😀.pdf"})
    void anUploadsNameArrivesAsGiven(String name) {
        assertThat(client.execute(document(name)).getDocument().getFileName()).isEqualTo(name);
    }

    @Test
    void aTransferMayOutlastTheTimeoutOfOtherCalls() {
        BotApiClient impatient = client(options().requestTimeout(Duration.ofSeconds(1)));
        String fileId = telegram.addFile(new byte[] {1});
        var transferred = new CompletableFuture<Answer>();
        telegram.intercept(call -> transferred.join());

        var upload = impatient.executeAsync(document("big.bin"));
        var file = impatient.executeAsync(new GetFile(fileId));
        until(() -> telegram.calls("sendDocument").size()
                        + telegram.calls("getFile").size()
                == 2);
        assertThatThrownBy(() -> impatient.execute(message(2, "later"))).isInstanceOf(TelegramException.TimedOut.class);
        transferred.complete(null);

        assertThat(upload.join().getDocument().getFileName()).isEqualTo("big.bin");
        assertThat(file.join().getFileId()).isEqualTo(fileId);
    }

    @Test
    void theTestEnvironmentHasItsOwnPaths() throws IOException {
        List<String> paths = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                paths.add(exchange.getRequestURI().getPath().replace(telegram.token(), "TOKEN"));
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{\"ok\":true,\"result\":{\"file_path\":\"a/b\"}}".getBytes(UTF_8));
            }
        });
        server.start();
        try {
            URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
            client(options().apiUrl(url).testEnvironment(true)).download("id").close();
        } finally {
            server.stop(0);
        }

        assertThat(paths).map(String::toLowerCase).containsExactly("/bottoken/test/getfile", "/file/bottoken/test/a/b");
    }

    @Test
    void aResultOfAKindThatIsNewerThanTheLibraryIsLeftOut() {
        String user = "\"user\":{\"id\":7,\"is_bot\":false,\"first_name\":\"A\"}";
        String unknown = "{\"status\":\"moderator\"," + user + "}";
        answerFirst(
                Answer.ok("[" + unknown + ",{\"status\":\"creator\"," + user + "}]"),
                Answer.ok(unknown),
                Answer.ok("true"));

        assertThat(client.execute(new GetChatAdministrators("-1")))
                .extracting(ChatMember::getStatus)
                .containsExactly("creator");
        assertThat(client.execute(new GetChatMember("-1", 7L))).isNull();
        assertThat(client.execute(new GetChatAdministrators("-1"))).isEmpty();
    }
}
