package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.testing.ScriptedServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ProxyTests extends ClientFixture {

    private final List<String> seen = new CopyOnWriteArrayList<>();

    private void pollSendAndDownload(String proxy) throws IOException {
        var proxied = client(options()
                .apiUrl(URI.create("http://localhost:" + telegram.apiUrl().getPort()))
                .proxy(URI.create(proxy)));
        proxied.callOnce("getUpdates", NO_PARAMETERS, Duration.ofSeconds(30), () -> {})
                .join();
        assertThat(seen).hasSize(1);
        deliver(proxied, 1, "a").join();
        assertThat(seen).hasSize(2);
        try (InputStream file = proxied.download(telegram.addFile(new byte[] {7}))) {
            assertThat(file.readAllBytes()).containsExactly(7);
        }
        assertThat(seen).hasSize(3);
        assertThat(logged).noneMatch(line -> line.contains("p@ss"));
    }

    @Test
    void anHttpProxyCarriesPollsSendsAndDownloads() throws IOException {
        try (var proxy = new ScriptedServer(socket -> {
            String head = ScriptedServer.readHead(socket);
            seen.add(head);
            ScriptedServer.relay(socket, telegram.apiUrl().getPort(), head);
        })) {
            pollSendAndDownload("http://me:p%40ss+1@127.0.0.1:" + proxy.port());
        }
        String credentials = Base64.getEncoder().encodeToString("me:p@ss+1".getBytes(UTF_8));
        assertThat(seen).allSatisfy(head -> assertThat(head).contains(" http://localhost:", "Basic " + credentials));
    }

    @Test
    void aSocksProxyCarriesThemAndResolvesTheName() throws IOException {
        try (var proxy = new ScriptedServer(this::socks5)) {
            pollSendAndDownload("socks5://me:p%40ss@127.0.0.1:" + proxy.port());
        }
        assertThat(seen).containsOnly("me p@ss localhost " + telegram.apiUrl().getPort());
    }

    @Test
    void aProxyThatRefusesIsNotBypassed() throws IOException {
        try (var proxy = new ScriptedServer(socket -> {})) {
            var proxied = client(options().proxy(URI.create("socks5://127.0.0.1:" + proxy.port())));
            assertThatThrownBy(proxied.callOnce("getMe", NO_PARAMETERS, Duration.ofSeconds(30), () -> {})::join)
                    .hasCauseInstanceOf(TelegramException.Unreachable.class);
        }
        assertThat(telegram.calls("getMe")).isEmpty();
    }

    private void socks5(Socket socket) throws IOException {
        var in = new DataInputStream(socket.getInputStream());
        OutputStream out = socket.getOutputStream();
        in.skipNBytes(1);
        counted(in);
        out.write(new byte[] {5, 2});
        in.skipNBytes(1);
        String credentials = counted(in) + " " + counted(in);
        out.write(new byte[] {1, 0});
        in.skipNBytes(4);
        seen.add(credentials + " " + counted(in) + " " + in.readUnsignedShort());
        out.write(new byte[] {5, 0, 0, 1, 127, 0, 0, 1, 0, 0});
        ScriptedServer.relay(socket, telegram.apiUrl().getPort(), "");
    }

    private static String counted(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }
}
