package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fake Slack's messages and files, and the methods of the Web API that work on them. Thread-safe. */
final class SlackWorkspace {

    private static final Pattern CHANNEL = Pattern.compile("[CDU]\\d{1,18}");

    private record Standing(int number, ObjectNode json) {}

    final ChatLog chats = new ChatLog();

    private final SlackDelivery delivery;
    private final AtomicInteger lastNumber = new AtomicInteger();
    private final Map<String, Standing> messages = new HashMap<>();
    private final Map<String, ObjectNode> files = new HashMap<>();
    private final Map<String, byte[]> contents = new HashMap<>();
    private final Set<String> left = new HashSet<>();

    SlackWorkspace(SlackDelivery delivery) {
        this.delivery = delivery;
    }

    static String channelOf(long chatId) {
        return chatId < 0 ? "C" + -chatId : "D" + chatId;
    }

    private static long chatOf(String channel) {
        return Long.parseLong(channel.substring(1)) * (channel.startsWith("C") ? -1 : 1);
    }

    static ObjectNode ok() {
        return FakeJson.object().put("ok", true);
    }

    static ObjectNode error(String code) {
        return FakeJson.object().put("ok", false).put("error", code);
    }

    String newTs() {
        return String.format(
                Locale.ROOT, "%d.%06d", Instant.now().getEpochSecond(), lastNumber.incrementAndGet() % 1_000_000);
    }

    synchronized ObjectNode call(String method, Map<String, String> given, String authority) {
        ObjectNode arguments = FakeJson.object();
        given.forEach(arguments::put);
        arguments.set("blocks", FakeJson.parse(given.getOrDefault("blocks", "[]")));
        String channel = given.getOrDefault("channel", given.getOrDefault("channel_id", ""));
        if (method.startsWith("chat.") || !channel.isEmpty()) {
            if (!CHANNEL.matcher(channel).matches() || left.contains(channel)) {
                return error(left.contains(channel) ? "not_in_channel" : "channel_not_found");
            }
            channel = channelOf(chatOf(channel));
        }
        boolean hasContent = method.startsWith("chat.post") || method.equals("chat.update");
        String refusal = hasContent
                ? SlackRules.refusalOf(
                        arguments.path("text").asText(), arguments.path("blocks"), method.equals("chat.update"))
                : "";
        return refusal.isEmpty() ? perform(method, channel, arguments, authority) : error(refusal);
    }

    private ObjectNode perform(String method, String channel, ObjectNode arguments, String authority) {
        String fileId = arguments.path("file").asText();
        return switch (method) {
            case "auth.test" -> ok().put("team_id", FakeSlack.TEAM_ID).put("user_id", FakeSlack.BOT_USER_ID);
            case "users.info" ->
                ok().set(
                                "user",
                                FakeJson.object()
                                        .put("id", arguments.path("user").asText())
                                        .put("team_id", FakeSlack.TEAM_ID));
            case "chat.postMessage" -> post(channel, arguments.retain("text", "blocks", "thread_ts"));
            case "chat.postEphemeral" -> {
                if (arguments.at("/blocks/0/block_id").asText().equals("notice")) {
                    chats.addNotice(chatOf(channel), SlackRules.shown(0, arguments));
                } else {
                    chats.addMessage(chatOf(channel), SlackRules.shown(lastNumber.incrementAndGet(), arguments));
                }
                yield ok();
            }
            case "chat.update" -> update(channel, arguments);
            case "chat.delete" -> delete(channel + arguments.path("ts").asText());
            case "files.getUploadURLExternal" -> {
                ObjectNode file = addFile(arguments.path("filename").asText(), null, "http://" + authority + "/files/");
                String id = file.put("size", arguments.path("length").asLong())
                        .path("id")
                        .asText();
                yield ok().put("file_id", id).put("upload_url", "http://" + authority + "/upload/" + id);
            }
            case "files.completeUploadExternal" -> share(channel, arguments);
            case "files.info" ->
                files.containsKey(fileId) ? ok().set("file", files.get(fileId)) : error("file_not_found");
            case "files.delete" -> files.remove(fileId) == null ? error("file_not_found") : ok();
            default -> error("unknown_method");
        };
    }

    /** An app hears its own messages too. */
    private ObjectNode post(String channel, ObjectNode content) {
        String ts = newTs();
        content.put("type", "message")
                .put("channel", channel)
                .put("ts", ts)
                .put("user", FakeSlack.BOT_USER_ID)
                .put("bot_id", "B0BOT");
        var standing = new Standing(lastNumber.incrementAndGet(), content);
        messages.put(channel + ts, standing);
        delivery.addEvent(content);
        chats.addMessage(chatOf(channel), SlackRules.shown(standing.number(), content));
        return ok().put("channel", channel).put("ts", ts);
    }

    private ObjectNode update(String channel, ObjectNode arguments) {
        String ts = arguments.path("ts").asText();
        Standing before = messages.get(channel + ts);
        if (before == null) {
            return error("message_not_found");
        }
        ObjectNode after = before.json().deepCopy().setAll(arguments.retain("text", "blocks"));
        after.putObject("edited").put("ts", newTs());
        messages.put(channel + ts, new Standing(before.number(), after));
        delivery.addEvent(FakeJson.object()
                .put("type", "message")
                .put("subtype", "message_changed")
                .put("channel", channel)
                .set("message", after));
        chats.addEdit(chatOf(channel), SlackRules.shown(before.number(), after));
        return ok().put("channel", channel).put("ts", ts);
    }

    private ObjectNode delete(String key) {
        Standing gone = messages.remove(key);
        if (gone == null) {
            return error("message_not_found");
        }
        chats.addDeletion(chatOf(gone.json().path("channel").asText()), SlackRules.shown(gone.number(), gone.json()));
        return ok();
    }

    private ObjectNode share(String channel, ObjectNode arguments) {
        String id = FakeJson.parse(arguments.path("files").asText()).at("/0/id").asText();
        byte[] content = contents.get(id);
        ObjectNode file = files.get(id);
        if (content == null || file == null) {
            return error("file_not_found");
        }
        if (!channel.isEmpty()) {
            arguments.retain("thread_ts").putArray("files").add(file.deepCopy().put("content", content));
            post(channel, arguments);
        }
        return ok();
    }

    /** Shows what was posted to a response URL, and tells whether it was accepted. */
    synchronized boolean respond(String channel, JsonNode body) {
        JsonNode blocks = body.has("blocks") ? body.path("blocks") : FakeJson.parse("[]");
        boolean valid =
                SlackRules.refusalOf(body.path("text").asText(), blocks, false).isEmpty();
        if (valid) {
            chats.addMessage(chatOf(channel), SlackRules.shown(lastNumber.incrementAndGet(), body));
        }
        return valid;
    }

    /** The file's id is added to a URL that ends in a slash. */
    synchronized ObjectNode addFile(String name, byte @Nullable [] content, String url) {
        String id = "F" + lastNumber.incrementAndGet();
        String whole = url.endsWith("/") ? url + id : url;
        ObjectNode file = FakeJson.object()
                .put("id", id)
                .put("name", name)
                .put("mimetype", "application/octet-stream")
                .put("size", content == null ? 0 : content.length)
                .put("url_private", whole)
                .put("permalink", whole);
        files.put(id, file);
        if (content != null) {
            contents.put(id, content.clone());
        }
        return file;
    }

    synchronized boolean upload(String id, byte[] content) {
        ObjectNode file = files.get(id);
        boolean announced = file != null && file.path("size").asLong() == content.length;
        if (announced) {
            contents.put(id, content);
        }
        return announced;
    }

    synchronized byte @Nullable [] contentOf(String id) {
        return contents.get(id);
    }

    synchronized void leave(String channel) {
        left.add(channel);
    }

    synchronized void reset() {
        messages.clear();
        files.clear();
        contents.clear();
        left.clear();
    }
}
