package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.telegram.WebhookReceiver;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.ClientSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Receives by webhook. The webhook stays set at the stop, so Telegram keeps updates for the next process. */
public final class WebhookSource implements UpdateSource {

    private static final Pattern SECRET = Pattern.compile("[A-Za-z0-9_-]{1,256}");

    private final String url;
    private final int maxConnections;
    private final String prefix;
    private final String secret;
    private final byte @Nullable [] certificate;
    private final WebhookHandler receiver;
    private final WebhookMonitor monitor;
    private volatile boolean mounted;
    private volatile @Nullable BlockingCalls connected;
    private volatile @Nullable Thread monitoring;

    /** Checks the values of the webhook's options. */
    public WebhookSource(
            String name,
            ClientSettings client,
            URI url,
            @Nullable String path,
            @Nullable String secret,
            @Nullable Path certificate,
            int maxConnections) {
        this.url = url.toASCIIString();
        this.maxConnections = maxConnections;
        this.prefix = client.propertyPrefix() + ".webhook.";
        this.secret = secret == null ? client.deriveSecret("webhook") : secret.strip();
        String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
        if (url.getRawAuthority() == null || !Set.of("http", "https").contains(scheme)) {
            throw client.unusable("webhook.url", "an https URL that reaches this application");
        }
        if (!SECRET.matcher(this.secret).matches()) {
            throw client.unusable("webhook.secret", "1 to 256 of A-Z, a-z, 0-9, _ and -, or leave it out");
        }
        if (maxConnections < 1 || maxConnections > 100) {
            throw client.unusable("webhook.max-connections", "a number from 1 to 100");
        }
        this.certificate = certificate == null ? null : readCertificate(certificate, client);
        String served = path == null ? URI.create(this.url).getRawPath() : path.strip();
        this.receiver = new WebhookHandler(served.startsWith("/") ? served : "/" + served, path == null, this.secret);
        this.monitor = new WebhookMonitor(name, this.url, receiver::wasReached);
    }

    private static byte[] readCertificate(Path file, ClientSettings client) {
        try {
            String pem = Files.readString(file, StandardCharsets.ISO_8859_1);
            if (pem.contains("PRIVATE KEY")) {
                throw client.unusable(
                        "webhook.certificate", "a file without the private key, as it is sent to Telegram");
            }
            byte[] bytes = pem.getBytes(StandardCharsets.ISO_8859_1);
            if (!pem.contains("BEGIN CERTIFICATE")) {
                throw new CertificateException("it is not in the PEM format");
            }
            CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(bytes));
            return bytes;
        } catch (IOException | CertificateException unusable) {
            throw client.unusable("webhook.certificate", "the path of a certificate's PEM file (" + unusable + ")");
        }
    }

    public WebhookReceiver mount() {
        mounted = true;
        return receiver;
    }

    public void requireMounted() {
        if (!mounted) {
            throw new SetupException(
                    prefix + "url is set, but no web server would receive what Telegram posts there.",
                    "Run a WebFlux or MVC application; in plain Java, serve TelegramAdapter.mountWebhook(). "
                            + "To poll instead, leave the URL out.");
        }
    }

    @Override
    public void connect(BlockingCalls calls, Set<String> updateTypes) throws InterruptedException {
        connected = calls;
        ObjectNode parameters = BlockingCalls.withAllowedUpdates(updateTypes)
                .put("url", url)
                .put("secret_token", secret)
                .put("max_connections", maxConnections);
        try {
            if (certificate == null) {
                calls.result("setWebhook", parameters);
            } else {
                calls.upload("setWebhook", parameters, "certificate", certificate);
            }
        } catch (TelegramException.BadRequest refused) {
            throw new SetupException(
                    "Telegram refused the webhook: " + refused.description() + ".",
                    "Set " + prefix + "url to a public https URL on port 443, 80, 88 or 8443.");
        }
    }

    @Override
    public void start(Intake intake) {
        receiver.deliverTo(intake);
        BlockingCalls calls = Objects.requireNonNull(connected);
        Thread thread = Threads.named("webhook-monitor").newThread(() -> monitor.runUntilStopped(calls, intake));
        monitoring = thread;
        thread.start();
    }

    @Override
    public boolean isCatchingUp() {
        return monitor.isCatchingUp();
    }

    @Override
    public void stopReceiving() {
        receiver.deliverTo(null);
        Thread thread = monitoring;
        if (thread != null) {
            monitor.stop();
            thread.interrupt();
        }
    }

    @Override
    public void stop() {}
}
