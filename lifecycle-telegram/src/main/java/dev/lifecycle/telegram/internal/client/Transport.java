package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.ProxyType;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URLDecoder;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connections to the Bot API server. Confined to the I/O thread. */
final class Transport {

    static final int POOL_SIZE = 256;

    /** Polls and downloads hold a connection for long, so each kind has its own. */
    enum Pool {
        SENDS,
        POLLS,
        DOWNLOADS
    }

    private static final int CONNECT_MILLIS = 10_000;

    private final IoThread io;
    private final HttpClientOptions settings;
    private final String host;
    private final int port;
    private final @Nullable ProxyOptions proxy;
    private final HostAddresses firstHop;
    private final Map<Pool, HttpClient> clients = new EnumMap<>(Pool.class);

    Transport(IoThread io, ClientSettings client) {
        this.io = io;
        URI server = client.apiUrl();
        boolean tls = server.getScheme().equalsIgnoreCase("https");
        int defaultPort = tls ? 443 : 80;
        settings = new HttpClientOptions()
                .setSsl(tls)
                .setVerifyHost(true)
                .setConnectTimeout(CONNECT_MILLIS)
                .setMaxChunkSize(1 << 16);
        host = server.getHost();
        port = server.getPort() < 0 ? defaultPort : server.getPort();
        if (client.proxy() != null) {
            proxy = proxySettings(client.proxy());
        } else {
            // Without TLS a proxy would read the token, so only one that was set for this client gets it.
            proxy = tls ? proxyOfJvm(server) : null;
        }
        // A proxy resolves the server's name, which may be unknown or blocked here.
        String firstHost = proxy == null ? host : proxy.getHost();
        firstHop = new HostAddresses(io, () -> InetAddress.getAllByName(firstHost));
    }

    Future<HttpClientRequest> open(Pool pool, Endpoint endpoint) {
        HttpClient client = clients.computeIfAbsent(pool, kind -> newClient());
        return firstHop.connect(
                address -> client.request(requestTo(address, endpoint)),
                unused -> unused.exceptionHandler(ignored -> {}).reset());
    }

    private RequestOptions requestTo(String address, Endpoint endpoint) {
        RequestOptions request = new RequestOptions()
                .setMethod(endpoint.verb)
                .setHost(host)
                .setPort(port)
                .setURI(endpoint.path);
        return proxy == null
                ? request.setServer(SocketAddress.inetSocketAddress(port, address))
                : request.setProxyOptions(new ProxyOptions(proxy).setHost(address));
    }

    private HttpClient newClient() {
        return io.vertx()
                .httpClientBuilder()
                .with(settings)
                .with(new PoolOptions().setHttp1MaxSize(POOL_SIZE))
                // The request in flight reports a connection's failure. Vert.x would else log it, perhaps with the
                // token.
                .withConnectHandler(connection -> connection.exceptionHandler(failure -> {}))
                .build();
    }

    /** The proxy that {@code https.proxyHost} and the JVM's related properties choose for the server, if any. */
    private static @Nullable ProxyOptions proxyOfJvm(URI server) {
        ProxySelector selector = ProxySelector.getDefault();
        Proxy chosen = selector == null
                ? Proxy.NO_PROXY
                : selector.select(server).stream().findFirst().orElse(Proxy.NO_PROXY);
        return chosen.address() instanceof InetSocketAddress address
                ? new ProxyOptions()
                        .setType(chosen.type() == Proxy.Type.HTTP ? ProxyType.HTTP : ProxyType.SOCKS5)
                        .setHost(address.getHostString())
                        .setPort(address.getPort())
                : null;
    }

    private static ProxyOptions proxySettings(URI proxy) {
        var proxySettings = new ProxyOptions()
                .setType(proxy.getScheme().equalsIgnoreCase("http") ? ProxyType.HTTP : ProxyType.SOCKS5)
                .setHost(proxy.getHost())
                .setPort(proxy.getPort());
        if (proxy.getRawUserInfo() != null) {
            String[] credentials = proxy.getRawUserInfo().replace("+", "%2B").split(":", 2);
            proxySettings
                    .setUsername(URLDecoder.decode(credentials[0], UTF_8))
                    .setPassword(credentials.length > 1 ? URLDecoder.decode(credentials[1], UTF_8) : "");
        }
        return proxySettings;
    }
}
