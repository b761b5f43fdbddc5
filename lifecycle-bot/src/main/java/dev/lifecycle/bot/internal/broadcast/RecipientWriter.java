package dev.lifecycle.bot.internal.broadcast;

import dev.lifecycle.bot.internal.Digests;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables.Content;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables.Recipient;
import dev.lifecycle.bot.internal.outbox.MessageTemplates;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.time.LifecycleClock;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes one list of recipients in short transactions, so that the bot's other writes go on. Not thread-safe. */
final class RecipientWriter {

    /** A list that has not grown for that long was left by a process that died. */
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    private static final int LONGEST_CHAT_ID = 200;
    private static final int ROWS_PER_COMMIT = 1000;
    private static final int BYTES_PER_COMMIT = 1 << 20;
    private static final int MOST_REMEMBERED_FILES = 100;
    private static final int MOST_REMEMBERED_BYTES = 16 << 20;

    /** Stands in a stored reply for a file that is stored apart. */
    private static final Media.Source ELSEWHERE = new Media.Remote("-");

    final long list = UUID.randomUUID().getMostSignificantBits() >>> 1;

    private final List<Recipient> batch = new ArrayList<>();

    /** By identity: another object with the same path may be a file that has been written anew. */
    private final IdentityHashMap<Media, String> fileKeys = new IdentityHashMap<>();

    private final Consumer<Consumer<BroadcastTables>> transactions;
    private final MessageTemplates templates;
    private final LifecycleClock clock;
    private long listed;
    private long batchBytes;
    private long rememberedBytes;

    RecipientWriter(
            Consumer<Consumer<BroadcastTables>> transactions, MessageTemplates templates, LifecycleClock clock) {
        this.transactions = transactions;
        this.templates = templates;
        this.clock = clock;
    }

    static void requireKept(BroadcastTables tables, long list, long nowMillis) {
        if (!tables.isKept(list, nowMillis)) {
            throw new IllegalStateException(
                    "The recipients of a broadcast were dropped, as it did not begin in time after the last was stored");
        }
    }

    /**
     * Creates the list.
     *
     * @param shared null if each recipient has a reply
     */
    void open(@Nullable Reply shared) {
        transactions.accept(tables -> tables.createList(list, expiry()));
        if (shared != null) {
            Content content = contentOf(shared);
            transactions.accept(tables -> tables.share(list, content));
        }
    }

    void add(Chat chat, @Nullable Reply own) {
        if (chat.id().isEmpty() || chat.id().length() > LONGEST_CHAT_ID) {
            throw new IllegalArgumentException("Recipient %d has a chat id of %d characters, not of 1 to %d"
                    .formatted(listed + 1, chat.id().length(), LONGEST_CHAT_ID));
        }
        Content content = own == null ? null : contentOf(own);
        batch.add(new Recipient(++listed, chat, content));
        batchBytes += content == null ? 0 : content.reply().length;
        if (batch.size() == ROWS_PER_COMMIT || batchBytes >= BYTES_PER_COMMIT) {
            flush();
        }
    }

    /** Writes what is left, and tells how long the list is. */
    long flush() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The start of the broadcast was interrupted");
        }
        extend(tables -> tables.append(list, batch));
        batch.clear();
        batchBytes = 0;
        return listed;
    }

    private void extend(Consumer<BroadcastTables> addition) {
        transactions.accept(tables -> {
            requireKept(tables, list, clock.millis());
            tables.expireList(list, expiry());
            addition.accept(tables);
        });
    }

    private long expiry() {
        return clock.millis() + ABANDONED_AFTER.toMillis();
    }

    private Content contentOf(Reply reply) {
        if (reply.files().stream().allMatch(RecipientWriter::isRemote)) {
            return new Content(templates.encode(reply), null);
        }
        MessageTemplates.requireStorable(reply);
        byte[] withoutFiles = templates.encode(reply.with(reply.files().stream()
                .map(file -> isRemote(file) ? file : new Media(file.kind(), ELSEWHERE))
                .toList()));
        String keys = reply.files().stream().map(this::keyOf).collect(Collectors.joining(" "));
        if (fileKeys.size() > MOST_REMEMBERED_FILES || rememberedBytes > MOST_REMEMBERED_BYTES) {
            // This reply's files stay, as the next may share them.
            Set<Media> latest = Collections.newSetFromMap(new IdentityHashMap<>());
            latest.addAll(reply.files());
            fileKeys.keySet().retainAll(latest);
            rememberedBytes = 0;
        }
        return new Content(withoutFiles, keys);
    }

    private static boolean isRemote(Media file) {
        return file.source() instanceof Media.Remote;
    }

    private String keyOf(Media file) {
        String known = isRemote(file) ? Content.NOT_UPLOADED : fileKeys.get(file);
        return known == null ? store(file) : known;
    }

    private String store(Media media) {
        Media.Source file = MessageTemplates.storable(media.source());
        byte[] content = file instanceof Media.Bytes bytes ? bytes.content() : new byte[0];
        String name = file instanceof Media.Bytes bytes ? bytes.fileName() : file.toString();
        String key = digest(media.kind() + " " + content.length + " " + name, content);
        extend(tables -> tables.addFile(list, key, file));
        rememberedBytes += content.length;

        fileKeys.put(media, key);
        return key;
    }

    private static String digest(String description, byte[] content) {
        MessageDigest digest = Digests.sha256();
        digest.update(description.getBytes(StandardCharsets.UTF_8));
        return Base64.getEncoder().withoutPadding().encodeToString(digest.digest(content));
    }
}
