package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.testing.ScriptedServer;
import io.netty.util.ResourceLeakDetector;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.telegram.telegrambots.meta.api.methods.send.SendDocument;
import org.telegram.telegrambots.meta.api.methods.send.SendMediaGroup;
import org.telegram.telegrambots.meta.api.methods.send.SendPhoto;
import org.telegram.telegrambots.meta.api.objects.InputFile;
import org.telegram.telegrambots.meta.api.objects.media.InputMedia;
import org.telegram.telegrambots.meta.api.objects.media.InputMediaPhoto;
import org.telegram.telegrambots.meta.api.objects.message.Message;

class FileTests extends ClientFixture {

    @TempDir
    Path directory;

    private static byte[] random(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    private static CompletableFuture<byte[]> deliverDocument(BotApiClient via, InputFile file) {
        return via.deliver(
                "sendDocument",
                TelegramJson.mapper().createObjectNode().put("chat_id", 1),
                Map.of("document", file),
                CallPolicy.UNTIL_CANCELLED);
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 65_536, 5_000_000})
    void anUploadedFileComesBackTheSame(int size) throws IOException {
        Path file = Files.write(directory.resolve("a.bin"), random(size));
        Message sent = client.execute(new SendDocument("1", new InputFile(file.toFile())));
        try (InputStream download = client.download(sent.getDocument().getFileId())) {
            assertThat(download.readAllBytes()).isEqualTo(random(size));
            assertThat(download.read()).isEqualTo(-1);
        }
    }

    @Test
    void aStreamSurvivesRetriesAndItsNameAndCaptionStayText() {
        answerFirst(Answer.reset(), Answer.migrated(-1005));
        var photo = new SendPhoto("-5", new InputFile(stream("pixels"), "\u0447\u0430\u0439 \"1\"\r\n.png"));
        photo.setCaption("\"\u0447\u0430\u0439\"\r\n--");
        client.execute(photo);
        ApiCall call = telegram.sent().get(0);
        assertThat(call.chatId()).isEqualTo(-1005);
        assertThat(call.param("caption")).isEqualTo(photo.getCaption());
        assertThat(call.files().get("photo").fileName())
                .isEqualTo(photo.getPhoto().getMediaName());
        assertThat(call.files().get("photo").content()).asString().isEqualTo("pixels");
    }

    @Test
    void uploadsOfTheSameNameDoNotCollide() {
        List<InputMedia> album =
                List.of(new InputMediaPhoto(stream("one"), "a.png"), new InputMediaPhoto(stream("two"), "a.png"));
        assertThat(client.execute(new SendMediaGroup("1", album))).hasSize(2);
        ApiCall call = telegram.sent().get(0);
        assertThat(call.parameters().get("media").findValuesAsText("media"))
                .map(reference -> new String(
                        call.files().get(reference.replace("attach://", "")).content(), UTF_8))
                .containsExactly("one", "two");
    }

    @Test
    void aFaultyMethodIsRefusedBeforeItIsSent() {
        var missing = new SendDocument(
                "1", new InputFile(directory.resolve("gone.txt").toFile()));
        var huge = new SendDocument("1", new InputFile(new ByteArrayInputStream(new byte[51 << 20]), "a"));
        assertThatThrownBy(() -> client.execute(missing))
                .isInstanceOf(TelegramException.BadRequest.class)
                .hasMessageContaining("gone.txt");
        assertThatThrownBy(() -> client.execute(huge)).hasMessageContaining("50 MiB");
        assertThatThrownBy(() -> client.execute(message(1, ""))).hasMessageContaining("can't be empty");
        assertThat(telegram.calls("sendDocument")).isEmpty();
    }

    @Test
    void aFileDeletedBeforeTheRetryEndsTheDelivery() throws IOException {
        File file = Files.write(directory.resolve("a.bin"), random(9)).toFile();
        telegram.intercept(call -> file.delete() ? BAD_GATEWAY : null);
        assertThatThrownBy(deliverDocument(client, new InputFile(file))::join)
                .hasCauseInstanceOf(TelegramException.BadRequest.class)
                .hasMessageContaining("a.bin");
    }

    @Test
    void anUploadThatStallsIsGivenUpAndLeavesNoThread() throws IOException {
        var testOver = new CompletableFuture<Void>();
        try (var deaf = new ScriptedServer(socket -> testOver.join())) {
            var stalling =
                    client(ClientOptions.of("888:stalling").apiUrl(deaf.url()).requestTimeout(Duration.ofSeconds(1)));
            var upload = new SendDocument("1", new InputFile(new ByteArrayInputStream(new byte[40 << 20]), "a"));
            assertThatThrownBy(() -> stalling.execute(upload))
                    .isInstanceOf(TelegramException.Unreachable.class)
                    .hasMessageContaining("could not be sent");
            until(() -> !isUploading());

            var unfinished =
                    deliverDocument(stalling, new InputFile(new ByteArrayInputStream(new byte[40 << 20]), "b"));
            until(FileTests::isUploading);
            stalling.close();
            assertThat(unfinished).isCompletedExceptionally();
            until(() -> Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().contains("telegram-888")));
        } finally {
            testOver.complete(null);
        }
    }

    private static boolean isUploading() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(HttpAttempt.class.getName())
                        && frame.getMethodName().equals("upload"));
    }

    @Test
    void aLocalServersFileIsReadFromDisk() throws IOException {
        String path =
                Files.writeString(directory.resolve("a.txt"), "local").toUri().getPath();
        answerFirst(Answer.ok("{\"file_id\":\"a\",\"file_unique_id\":\"a\",\"file_path\":\"" + path + "\"}"));
        assertThat(client.download("a")).hasContent("local");
    }

    /** Answers getFile like the fake, and a download with the start of a file of 1 GB and then the script. */
    private ScriptedServer serverOfAHugeFile(ScriptedServer.Script rest) throws IOException {
        return new ScriptedServer(socket -> {
            String head = ScriptedServer.readHead(socket);
            if (head.startsWith("POST")) {
                ScriptedServer.relay(socket, telegram.apiUrl().getPort(), head);
            } else {
                ScriptedServer.write(socket, "HTTP/1.1 200 OK\r\nContent-Length: 1000000000\r\n\r\nstart");
                rest.run(socket);
            }
        });
    }

    @Test
    void aDownloadGoesNoFasterThanItsReaderAndClosingEndsIt() throws IOException {
        var megabytes = new AtomicInteger();
        var ended = new CompletableFuture<Void>();
        try (var server = serverOfAHugeFile(socket -> {
            try {
                while (megabytes.incrementAndGet() < 1000) {
                    socket.getOutputStream().write(new byte[1_000_000]);
                }
            } finally {
                ended.complete(null);
            }
        })) {
            try (InputStream download =
                    client(options().apiUrl(server.url())).download(telegram.addFile(new byte[1]))) {
                download.skipNBytes(2_000_000);
                var before = new AtomicInteger();
                await().until(() -> before.getAndSet(megabytes.get()) == megabytes.get());
            }
            ended.join();
            assertThat(megabytes).hasValueLessThan(100);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAbandonedDownloadLeaksNoBuffer(boolean closesClient) throws IOException {
        ResourceLeakDetector.Level usual = ResourceLeakDetector.getLevel();
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        try {
            abandonDownload(closesClient);
            System.gc();
            // Netty reports what the collector has found when it next hands out a buffer.
            deliver(client, 1, "next").join();
            assertThat(logged).noneMatch(line -> line.contains("LEAK"));
        } finally {
            ResourceLeakDetector.setLevel(usual);
        }
    }

    private void abandonDownload(boolean closesClient) throws IOException {
        var megabytes = new AtomicInteger();
        try (var server = serverOfAHugeFile(socket -> {
                    while (megabytes.incrementAndGet() < 1000) {
                        socket.getOutputStream().write(new byte[1_000_000]);
                    }
                });
                var own = new BotApiClient(ClientSettings.of(options().apiUrl(server.url())), bus)) {
            InputStream download = own.download(telegram.addFile(new byte[1]));
            download.skipNBytes(2_000_000);
            var before = new AtomicInteger();
            await().until(() -> before.getAndSet(megabytes.get()) == megabytes.get());
            if (!closesClient) {
                download.close();
            }
        }
    }

    @Test
    void aLateReaderGetsTheWholeFileAfterTheServerHasHungUp() throws IOException {
        var hungUp = new CompletableFuture<Void>();
        try (var server = new ScriptedServer(socket -> {
                    String head = ScriptedServer.readHead(socket);
                    if (head.startsWith("POST")) {
                        ScriptedServer.relay(socket, telegram.apiUrl().getPort(), head);
                        return;
                    }
                    ScriptedServer.write(
                            socket,
                            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + "1\r\na\r\n".repeat(20)
                                    + "0\r\n\r\n");
                    socket.shutdownOutput();
                    socket.getInputStream().readAllBytes();
                    hungUp.complete(null);
                });
                InputStream download = client(options().apiUrl(server.url())).download(telegram.addFile(new byte[1]))) {
            until(hungUp::isDone);
            assertThat(download).hasContent("a".repeat(20));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDownloadThatBreaksOffOrStallsIsNoShortFile(boolean stalls) throws IOException {
        try (var server = serverOfAHugeFile(socket -> socket.getInputStream().readNBytes(stalls ? 1 : 0));
                InputStream download = client(
                                options().apiUrl(server.url()).requestTimeout(Duration.ofSeconds(stalls ? 3 : 30)))
                        .download(telegram.addFile(new byte[1]))) {
            assertThatThrownBy(download::readAllBytes)
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(stalls ? "nothing came" : "closed");
        }
    }
}
