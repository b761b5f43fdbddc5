package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Context;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gets updates to the bot either by polling or by webhook, as the bot has asked. Confined to the event loop. */
final class UpdateDelivery {

    private static final long SECOND = 1_000_000_000L;
    private static final Pattern SECRET = Pattern.compile("[A-Za-z0-9_-]{0,256}");

    /** A test must never make the fake post to another machine. */
    private static final Pattern LOOPBACK_URL = Pattern.compile(
            "https?://(localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[::1])(:\\d{1,5})?([/?]\\S*)?");

    private final Context loop;
    private final UpdateQueue updates;
    private final Polling polling;
    private final Consumer<ApiCall> methodInAnswer;
    private @Nullable WebhookPush webhook;
    private long previousSetWebhook = System.nanoTime() - SECOND;

    UpdateDelivery(Context loop, UpdateQueue updates, Polling polling, Consumer<ApiCall> methodInAnswer) {
        this.loop = loop;
        this.updates = updates;
        this.polling = polling;
        this.methodInAnswer = methodInAnswer;
        updates.listen(update -> polling.wakeSoon());
    }

    CompletableFuture<Answer> getUpdates(ApiCall call) {
        return webhook == null
                ? polling.getUpdates(call)
                : polling.conflict("can't use getUpdates method while webhook is active;"
                        + " use deleteWebhook to delete the webhook first");
    }

    Answer setWebhook(ApiCall call) {
        JsonNode parameters = call.parameters();
        var settings = new WebhookPush.Settings(
                parameters.path("url").asText(""),
                parameters.path("secret_token").asText(""),
                Math.max(1, Math.min(100, parameters.path("max_connections").asInt(40))));
        if (settings.url().isEmpty()) {
            return deleteWebhook(call);
        }
        long now = System.nanoTime();
        if (now - previousSetWebhook < SECOND) {
            return Answer.tooManyRequests(1);
        }
        previousSetWebhook = now;
        if (webhook == null || !webhook.settings().equals(settings) || dropsPending(call)) {
            // As on Telegram, the old webhook is gone even if the new one is refused.
            deleteWebhook(call);
            polling.evict("terminated by setWebhook request");
            if (!LOOPBACK_URL.matcher(settings.url()).matches()) {
                return Answer.badRequest("bad webhook: the fake Telegram posts to loopback URLs only");
            }
            if (!SECRET.matcher(settings.secret()).matches()) {
                return Answer.badRequest("secret token contains unallowed characters");
            }
            var push = new WebhookPush(loop.owner(), settings, updates, methodInAnswer);
            webhook = push;
            updates.listen(update -> loop.runOnContext(ignored -> push.offer(update)));
        }
        updates.applyAllowedUpdates(call);
        return Answer.TRUE;
    }

    Answer deleteWebhook(ApiCall call) {
        if (webhook != null) {
            webhook.close();
            webhook = null;
            updates.listen(update -> polling.wakeSoon());
        }
        if (dropsPending(call)) {
            updates.clear();
        }
        return Answer.TRUE;
    }

    Answer getWebhookInfo() {
        ObjectNode info = webhook == null ? FakeJson.object().put("url", "") : webhook.info();
        info.put("has_custom_certificate", false).put("pending_update_count", updates.size());
        updates.allowed().forEach(kind -> info.withArray("allowed_updates").add(kind));
        return Answer.ok(info.toString());
    }

    private static boolean dropsPending(ApiCall call) {
        return call.parameters().path("drop_pending_updates").asBoolean();
    }
}
