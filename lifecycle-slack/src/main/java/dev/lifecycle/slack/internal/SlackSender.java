package dev.lifecycle.slack.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.slack.api.methods.Methods;
import com.slack.api.model.block.LayoutBlock;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.internal.Futures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** Turns one of the bot's messages, or a change to one, into as many calls as that needs. */
public final class SlackSender {

    /** The id of a part is a channel and a timestamp, or this and a file's id. */
    private static final String FILE = "file:";

    /** The id of a part that only one user sees, and that so cannot be changed. */
    private static final String NO_ID = "none";

    /** The id of a notice's block, which tells it from a private answer. */
    private static final String NOTICE = "notice";

    private static final MediaType JSON = MediaType.get("application/json");
    private static final Set<String> NOT_A_MEMBER = Set.of("channel_not_found", "not_in_channel");
    private static final Set<String> GONE = Set.of("message_not_found", "file_not_found", "file_deleted");
    private static final Set<String> NOT_EDITABLE =
            Set.of("message_not_found", "cant_update_message", "edit_window_closed", "channel_not_found");

    /** Does one thing that users see, and gives the ids of the parts that stand after it. */
    private interface Step {
        CompletableFuture<List<String>> run(WaitPolicy policy);
    }

    private record Posted(String id, List<String> partIds) implements SentMessage {}

    private final WebApi api;
    private final ResponseUrls responseUrls;

    public SlackSender(WebApi api, ResponseUrls responseUrls) {
        this.api = api;
        this.responseUrls = responseUrls;
    }

    static String partId(String channel, String ts) {
        return channel + ":" + ts;
    }

    /** The method of the message's first call that users see. */
    public static String methodFor(OutgoingMessage message) {
        if (replacedBy(message) != null) {
            return Methods.CHAT_UPDATE;
        }
        if (onlyReaderOf(message) != null) {
            return Methods.CHAT_POST_EPHEMERAL;
        }
        Media file = message.content().media();
        return file == null || file.source() instanceof Media.Remote
                ? Methods.CHAT_POST_MESSAGE
                : Methods.FILES_COMPLETE_UPLOAD_EXTERNAL;
    }

    /** Refuses an upload in a private answer, since Slack shares a file with the whole conversation. */
    public static void checkPrivacy(OutgoingMessage message) {
        if (onlyReaderOf(message) != null
                && !message.content().files().stream().allMatch(file -> file.source() instanceof Media.Remote)) {
            throw new IllegalArgumentException(
                    "A file cannot answer a slash command, as the whole channel would see it."
                            + " If that is what you want, send it through Messenger.publicly().");
        }
    }

    /** Null if the whole conversation may see the message. */
    private static @Nullable Sender onlyReaderOf(OutgoingMessage message) {
        IncomingUpdate cause = message.cause();
        return cause != null && cause.isEphemeralIn(message.chat()) ? cause.sender() : null;
    }

    private static @Nullable String replacedBy(OutgoingMessage message) {
        if (onlyReaderOf(message) != null) {
            return null;
        }
        IncomingUpdate cause = message.cause();
        return message.content().isReplacing() && cause != null && cause.buttonData() != null
                ? cause.messageId()
                : message.progress().previewId();
    }

    /** Sends the files and then the text. */
    public CompletableFuture<SentMessage> send(OutgoingMessage message, WaitPolicy policy) {
        String replaced = replacedBy(message);
        if (replaced != null) {
            // It is sent anew if that one cannot be edited.
            return run(changes(List.of(replaced), message, NOT_EDITABLE), message.progress(), policy);
        }
        List<Step> steps = new ArrayList<>(fileSteps(message));
        textsOf(message).forEach(content -> steps.add(postStep(message, content)));
        return steps.isEmpty()
                ? failedFuture(new IllegalArgumentException("A message needs a text or a file"))
                : run(steps, message.progress(), policy);
    }

    /** The first text takes the place of all texts. The files stay, unless the new content has some. */
    public CompletableFuture<SentMessage> edit(List<String> partIds, OutgoingMessage message, WaitPolicy policy) {
        return isPrivate(partIds)
                ? unchangeable()
                : run(changes(partIds, message, Set.of()), message.progress(), policy);
    }

    public CompletableFuture<?> delete(List<String> partIds, WaitPolicy policy) {
        return isPrivate(partIds)
                ? unchangeable()
                : run(partIds.stream().map(this::deleteStep).toList(), SendProgress.NONE, policy);
    }

    /** The id of a private answer whose button has been pressed. It tells presses apart, and still allows no change. */
    static String privatePartId(String ts) {
        return NO_ID + ":" + ts;
    }

    private static boolean isPrivate(List<String> partIds) {
        return partIds.stream().anyMatch(id -> id.startsWith(NO_ID));
    }

    private static CompletableFuture<SentMessage> unchangeable() {
        return failedFuture(new IllegalArgumentException("Slack cannot change an answer that only one user sees"));
    }

    private List<Step> changes(List<String> partIds, OutgoingMessage message, Set<String> reasonsToPost) {
        Deque<Map<String, String>> texts = new ArrayDeque<>(textsOf(message));
        String edited = texts.isEmpty()
                ? null
                : partIds.stream()
                        .filter(id -> !id.startsWith(FILE))
                        .findFirst()
                        .orElse(null);
        List<Step> steps = new ArrayList<>();
        if (edited != null) {
            Map<String, String> first = texts.remove();
            steps.add(policy -> Steps.orElse(
                    update(edited, first, policy),
                    reasonsToPost,
                    () -> postStep(message, first).run(policy)));
        }
        steps.addAll(fileSteps(message));
        texts.forEach(content -> steps.add(postStep(message, content)));
        for (String id : partIds) {
            if (id.startsWith(FILE) && message.content().files().isEmpty()) {
                steps.add(policy -> completedFuture(List.of(id)));
            } else if (!id.equals(edited)) {
                steps.add(deleteStep(id));
            }
        }
        return steps;
    }

    /** Runs the steps that are not done yet, unless the policy gives up waiting for one. */
    private static CompletableFuture<SentMessage> run(List<Step> steps, SendProgress done, WaitPolicy policy) {
        if (done.steps() >= steps.size()) {
            List<String> ids = done.partIds();
            return completedFuture(new Posted(ids.isEmpty() ? NO_ID : ids.get(ids.size() - 1), ids));
        }
        return Futures.then(steps.get(done.steps()).run(policy), (ids, failure) -> {
            if (failure instanceof SendDeferredException deferral) {
                return failedFuture(new SendDeferredException(requireNonNull(deferral.getCause()), done));
            }
            return failure == null ? run(steps, done.plus(ids, List.of()), policy) : failedFuture(failure);
        });
    }

    /** The content of each message that the text needs, with the buttons on the last. */
    private static List<Map<String, String>> textsOf(OutgoingMessage message) {
        List<LayoutBlock> rows = MessageBlocks.rowsOf(message);
        List<Text> parts = message.content().content().split(MessageBlocks.LIMITS);
        List<Map<String, String>> contents = new ArrayList<>();
        for (int index = 0; index < parts.size(); index++) {
            List<LayoutBlock> below = index == parts.size() - 1 ? rows : List.of();
            if (!parts.get(index).toString().isBlank() || !below.isEmpty()) {
                contents.add(MessageBlocks.content(parts.get(index), below));
            }
        }
        return contents;
    }

    private List<Step> fileSteps(OutgoingMessage message) {
        return message.content().files().stream()
                .map(file -> fileStep(message, file))
                .toList();
    }

    private Step fileStep(OutgoingMessage message, Media file) {
        var files = new SlackFiles(api);
        if (!(file.source() instanceof Media.Remote remote)) {
            return policy -> Steps.map(files.upload(file.source(), message.chat(), policy), id -> List.of(FILE + id));
        }
        String address = remote.idOrUrl();
        if (!address.contains("://")) {
            return policy -> Steps.then(
                    files.describe(address, policy),
                    known -> postStep(message, linkTo(SlackJson.text(known, "permalink")))
                            .run(policy));
        }
        boolean isImage = file.kind() == Media.Kind.PHOTO;
        return postStep(
                message,
                isImage ? MessageBlocks.content(Text.of(""), List.of(MessageBlocks.image(address))) : linkTo(address));
    }

    private static Map<String, String> linkTo(String url) {
        return MessageBlocks.content(
                Text.of(url, List.of(new Text.Span(Text.Style.LINK, 0, url.length(), url))), List.of());
    }

    private Step postStep(OutgoingMessage message, Map<String, String> content) {
        Sender reader = onlyReaderOf(message);
        return policy -> orResponseUrl(
                reader == null
                        ? post(message.chat(), content, message.content().previewsLinks(), policy)
                        : postTo(reader, message.chat(), content, policy),
                message.cause(),
                content,
                policy);
    }

    CompletableFuture<List<String>> post(
            Chat chat, Map<String, String> content, boolean previewsLinks, WaitPolicy policy) {
        Map<String, String> arguments = placed(content, "channel", chat);
        arguments.put("mrkdwn", "false");
        arguments.put("unfurl_links", Boolean.toString(previewsLinks));
        arguments.put("unfurl_media", Boolean.toString(previewsLinks));
        return Steps.map(
                api.call(Methods.CHAT_POST_MESSAGE, arguments, policy),
                posted -> List.of(partId(SlackJson.text(posted, "channel"), SlackJson.text(posted, "ts"))));
    }

    /** A slash command can come from a conversation that the app is not in. Its response URL then reaches the user alone. */
    private CompletableFuture<List<String>> orResponseUrl(
            CompletableFuture<List<String>> call,
            @Nullable IncomingUpdate cause,
            Map<String, String> content,
            WaitPolicy policy) {
        return Steps.orElse(call, NOT_A_MEMBER, () -> {
            String url = responseUrls.of(cause);
            if (url == null) {
                return call;
            }
            var body = new JsonObject();
            body.addProperty("text", content.get("text"));
            body.add("blocks", JsonParser.parseString(content.get("blocks")));
            body.addProperty("response_type", "ephemeral");
            body.addProperty("replace_original", false);
            return Steps.map(
                    api.post(
                            "An answer by response URL", url, RequestBody.create(body.toString(), JSON), false, policy),
                    answered -> List.of(NO_ID));
        });
    }

    CompletableFuture<List<String>> update(String partId, Map<String, String> content, WaitPolicy policy) {
        Map<String, String> arguments = new HashMap<>(content);
        arguments.putAll(addressOf(partId));
        return Steps.map(api.call(Methods.CHAT_UPDATE, arguments, policy), updated -> List.of(partId));
    }

    private Step deleteStep(String partId) {
        return policy -> {
            CompletableFuture<JsonObject> call = partId.startsWith(FILE)
                    ? api.call(Methods.FILES_DELETE, Map.of("file", partId.substring(FILE.length())), policy)
                    : api.call(Methods.CHAT_DELETE, addressOf(partId), policy);
            return Steps.map(Steps.orElse(call, GONE, () -> completedFuture(new JsonObject())), gone -> List.of());
        };
    }

    /** Shows a text to the user who has pressed a button, and to nobody else. */
    public CompletableFuture<?> showNotice(IncomingUpdate press, String notice) {
        Chat chat = press.chat();
        Sender user = press.sender();
        if (chat == null || user == null) {
            return failedFuture(new IllegalArgumentException("The press was in no conversation"));
        }
        Map<String, String> content = MessageBlocks.content(
                Text.of(notice).split(MessageBlocks.LIMITS).get(0), List.of());
        JsonArray blocks = JsonParser.parseString(content.get("blocks")).getAsJsonArray();
        blocks.forEach(block -> block.getAsJsonObject().addProperty("block_id", NOTICE));
        content.put("blocks", blocks.toString());
        return orResponseUrl(postTo(user, chat, content, WaitPolicy.BRIEFLY), press, content, WaitPolicy.BRIEFLY);
    }

    private CompletableFuture<List<String>> postTo(
            Sender reader, Chat chat, Map<String, String> content, WaitPolicy policy) {
        Map<String, String> arguments = placed(content, "channel", chat);
        arguments.put("user", reader.id());
        return Steps.map(api.call(Methods.CHAT_POST_EPHEMERAL, arguments, policy), any -> List.of(NO_ID));
    }

    private static Map<String, String> addressOf(String partId) {
        int colon = partId.indexOf(':');
        return Map.of("channel", partId.substring(0, Math.max(0, colon)), "ts", partId.substring(colon + 1));
    }

    /** A copy of the arguments that also names the chat and its thread. */
    static Map<String, String> placed(Map<String, String> content, String channelArgument, Chat chat) {
        Map<String, String> arguments = new HashMap<>(content);
        arguments.put(channelArgument, chat.id());
        if (chat.thread() != null) {
            arguments.put("thread_ts", chat.thread());
        }
        return arguments;
    }
}
