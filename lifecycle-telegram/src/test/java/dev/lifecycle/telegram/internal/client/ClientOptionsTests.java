package dev.lifecycle.telegram.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.telegram.client.ClientOptions;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientOptionsTests {

    private static final URI LOOPBACK = URI.create("http://127.0.0.1:1");

    private static ClientOptions of(String token) {
        return ClientOptions.of(token).apiUrl(LOOPBACK);
    }

    private static void assertRefused(ClientOptions options, String property) {
        assertThatThrownBy(() -> ClientSettings.of(options))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(property)
                .hasMessageNotContaining("hidden");
        assertThat(options.toString()).doesNotContain("hidden");
    }

    @Test
    void whiteSpaceAroundATokenIsDropped() {
        assertThat(ClientSettings.of(of(" 5000000000:hidden\n")).botId()).isEqualTo(5_000_000_000L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "hidden",
                "bot1:hidden",
                "\"1:hidden\"",
                "01:hidden",
                "1:hidden/x",
                "1:",
                "99999999999999999999:hidden"
            })
    void aBadTokenNamesItsProperty(String token) {
        assertRefused(of(token), "lifecycle.telegram.token");
        assertRefused(of(token).propertyPrefix("lifecycle.telegram.bots.x"), "lifecycle.telegram.bots.x.token");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost:8081",
                "ftp://localhost",
                "http://localhost/bot1:hidden",
                "http://a:hidden@localhost",
                "http://localhost?hidden",
                "http://localhost:70000",
                "/hidden"
            })
    void aBadApiUrlNamesItsProperty(String url) {
        assertRefused(of("1:hidden").apiUrl(URI.create(url)), "lifecycle.telegram.api-url");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks4://a:hidden@localhost:1", "http://a:hidden@localhost", "localhost:1"})
    void aBadProxyNamesItsProperty(String url) {
        assertRefused(of("1:hidden").proxy(URI.create(url)), "lifecycle.telegram.proxy");
    }

    @Test
    void laterChangesDoNotReachTheCopy() {
        ClientOptions options = of("1:hidden");
        ClientSettings copy = ClientSettings.of(options);

        assertThat(options.rateLimit(false)).isSameAs(options);
        assertThat(copy.rateLimit()).isTrue();
    }

    @Test
    void aTimeoutMustBePositive() {
        assertRefused(of("1:hidden").requestTimeout(Duration.ZERO), "lifecycle.telegram.request-timeout");
    }
}
