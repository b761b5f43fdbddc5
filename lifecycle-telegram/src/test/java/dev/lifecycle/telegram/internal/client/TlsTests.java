package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTests extends ClientFixture {

    private static final String PASSWORD = "changeit";

    @TempDir
    static Path directory;

    private static Path keys;
    private static SSLContext tls;

    private final ScriptedServer server = new ScriptedServer(socket -> ScriptedServer.relay(
            tls.getSocketFactory().createSocket(socket, null, true),
            telegram.apiUrl().getPort(),
            ""));

    TlsTests() throws IOException {}

    @BeforeAll
    static void makeACertificateForLocalhost() throws Exception {
        keys = directory.resolve("keys.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keys.toString()));
        command.addAll(
                List.of(("-genkeypair -keyalg EC -dname CN=localhost -ext san=dns:localhost -storepass " + PASSWORD)
                        .split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
    }

    @AfterEach
    void restoreTrust() throws IOException {
        System.clearProperty("javax.net.ssl.trustStore");
        System.clearProperty("javax.net.ssl.trustStorePassword");
        server.close();
    }

    private static void trustTheCertificate() {
        System.setProperty("javax.net.ssl.trustStore", keys.toString());
        System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
    }

    private CompletableFuture<byte[]> getMe(String host, URI proxy) {
        return client(options()
                        .apiUrl(URI.create("https://" + host + ":" + server.port()))
                        .proxy(proxy))
                .callOnce("getMe", NO_PARAMETERS, Duration.ofSeconds(30), () -> {});
    }

    @Test
    void aTrustedCertificateForTheHostIsAccepted() {
        trustTheCertificate();
        assertThat(new String(getMe("localhost", null).join(), UTF_8)).contains("test_bot");
    }

    @Test
    void anUntrustedCertificateIsRefused() {
        assertThatThrownBy(getMe("localhost", null)::join)
                .hasCauseInstanceOf(TelegramException.Unreachable.class)
                .hasMessageContaining("PKIX");
        assertThat(telegram.calls("getMe")).isEmpty();
    }

    @Test
    void aCertificateForAnotherHostIsRefused() {
        trustTheCertificate();
        assertThatThrownBy(getMe("127.0.0.1", null)::join).hasMessageContaining("subject alternative names");
        assertThat(telegram.calls("getMe")).isEmpty();
    }

    @Test
    void anHttpProxyOnlyTunnelsAndTheHostIsStillChecked() throws IOException {
        trustTheCertificate();
        List<String> heads = new CopyOnWriteArrayList<>();
        try (var proxy = tunnel(heads)) {
            getMe("localhost", proxy.url()).join();
            assertThatThrownBy(getMe("127.0.0.1", proxy.url())::join).hasMessageContaining("subject alternative names");
        }
        assertThat(heads.get(0)).startsWith("CONNECT localhost:").doesNotContain(secret());
    }

    @Test
    void theProxyOfTheJvmIsUsedOnlyWithTlsAndUnlessOneIsSet() throws IOException {
        trustTheCertificate();
        List<String> byJvm = new CopyOnWriteArrayList<>();
        List<String> byOwn = new CopyOnWriteArrayList<>();
        ProxySelector before = ProxySelector.getDefault();
        try (var ofJvm = tunnel(byJvm);
                var own = tunnel(byOwn)) {
            // The JVM's own selector sends nothing for a loopback address through a proxy.
            ProxySelector.setDefault(ProxySelector.of(InetSocketAddress.createUnresolved("127.0.0.1", ofJvm.port())));

            deliver(client(options()), 1, "without TLS").join();
            getMe("localhost", own.url()).join();
            assertThat(byJvm).isEmpty();
            getMe("localhost", null).join();
        } finally {
            ProxySelector.setDefault(before);
        }
        assertThat(byJvm).hasSize(1);
        assertThat(byOwn).hasSize(1);
    }

    private ScriptedServer tunnel(List<String> heads) throws IOException {
        return new ScriptedServer(socket -> {
            heads.add(ScriptedServer.readHead(socket));
            ScriptedServer.write(socket, "HTTP/1.1 200 OK\r\n\r\n");
            ScriptedServer.relay(socket, server.port(), "");
        });
    }
}
