package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.CallPolicy;
import dev.lifecycle.telegram.internal.client.Responses;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.objects.InputFile;

/** Makes single Bot API calls about a message. */
record MessageCalls(BotApiClient client) {

    private static final Pattern NUMERIC = Pattern.compile("-?\\d{1,18}");

    /** The chat is null for a call that names none. */
    CompletableFuture<SentMessage> call(String method, @Nullable Chat chat, ObjectNode parameters, CallPolicy policy) {
        return call(method, chat, parameters, Map.of(), policy);
    }

    /** The uploads are by the names of their parts. */
    CompletableFuture<SentMessage> call(
            String method,
            @Nullable Chat chat,
            ObjectNode parameters,
            Map<String, Media.Source> uploads,
            CallPolicy policy) {
        if (chat != null) {
            parameters.put("chat_id", chat.id());
        }
        if (!uploads.isEmpty()) {
            Map<String, InputFile> files = new LinkedHashMap<>();
            uploads.forEach((name, source) -> files.put(name, inputFile(source)));
            return sent(client.deliver(method, parameters, files, policy));
        }
        long chatId = chat != null && NUMERIC.matcher(chat.id()).matches() ? Long.parseLong(chat.id()) : 0;
        return sent(client.deliver(
                method,
                chatId,
                id -> TelegramJson.bytes(id == 0 ? parameters : parameters.put("chat_id", id)),
                policy));
    }

    /** Writes the file as an {@code InputMedia}, and adds it to the uploads if it is one. */
    static ObjectNode inputMedia(ObjectNode item, Media file, Map<String, Media.Source> uploads) {
        item.put("type", fieldOf(file));
        if (file.source() instanceof Media.Remote remote) {
            return item.put("media", remote.idOrUrl());
        }
        String name = "file" + uploads.size();
        uploads.put(name, file.source());
        return item.put("media", "attach://" + name);
    }

    static String fieldOf(Media file) {
        return file.kind().name().toLowerCase(Locale.ROOT);
    }

    static <T> CompletableFuture<T> orIfRefused(CompletableFuture<T> first, Supplier<CompletableFuture<T>> second) {
        return Futures.then(
                first, (sent, failure) -> failure instanceof TelegramException.BadRequest ? second.get() : first);
    }

    /** Whether it is a refusal with those words, by which alone Telegram tells its refusals apart. */
    static boolean says(@Nullable Throwable failure, String words) {
        return failure instanceof TelegramException.BadRequest refusal
                && refusal.description().contains(words);
    }

    private static InputFile inputFile(Media.Source source) {
        return source instanceof Media.Bytes bytes
                ? new InputFile(new ByteArrayInputStream(bytes.content()), bytes.fileName())
                : new InputFile(((Media.Local) source).file().toFile());
    }

    private static CompletableFuture<SentMessage> sent(CompletableFuture<byte[]> answer) {
        var result = new CompletableFuture<SentMessage>();
        answer.whenComplete((body, failure) -> {
            if (failure == null) {
                result.complete(new PostedMessage.Answered(body));
            } else if (Responses.wasPosted(failure)) {
                result.complete(new PostedMessage.Known(PartIds.NONE));
            } else {
                result.completeExceptionally(failure);
            }
        });
        return Futures.cancelling(result, answer);
    }
}
