package dev.lifecycle.bot.internal.broadcast;

import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.queue.spi.StagingChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One account's broadcasts within one transaction.
 *
 * <p>Each start writes a list of recipients of its own, and then makes it the broadcast's unless another start was
 * first. A list is deleted once it has expired, so nothing stays of a start that has lost or died.
 *
 * <p>Only the holder of the outbox locks several broadcasts in one transaction, and a broadcast is locked before its
 * list, so transactions cannot deadlock.
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only passed through.
public interface BroadcastTables {

    /**
     * A stored reply.
     *
     * @param file the keys of its files, separated by spaces, or null if it has none to upload. The files are stored apart.
     */
    record Content(byte[] reply, @Nullable String file) {

        /** In place of a key, for a file of an album that the platform has already. */
        static final String NOT_UPLOADED = "-";

        List<String> fileKeys() {
            return file == null ? List.of() : List.of(file.split(" ", -1));
        }
    }

    /**
     * A recipient.
     *
     * @param number its place in the list, from 1
     * @param content null for that of the list
     */
    record Recipient(long number, Chat chat, @Nullable Content content) {

        /** What makes it the same as another: its chat's id and its thread. */
        public Chat address() {
            return new Chat(chat.id(), null, chat.thread());
        }
    }

    /** Locks the broadcast. */
    Optional<BroadcastRow> lock(String id);

    /** Locks the broadcast that has that list. */
    Optional<BroadcastRow> lockByList(long list);

    /** Locks those that {@linkplain BroadcastRow#hasMoreToSend have more to send}, with the fewest queued first. */
    List<BroadcastRow> lockSending(int limit);

    /** The broadcasts, by their end and then their start, the latest first. */
    List<BroadcastRow> latest(int limit);

    /** How many messages of all broadcasts are in the outbox. */
    long queued();

    /** Adds a broadcast, unless its id is taken. */
    void insert(BroadcastRow broadcast);

    /** Writes a locked broadcast back. */
    void update(BroadcastRow broadcast);

    /** Adds an empty list, unless it exists. */
    void createList(long list, long expiresAtMillis);

    /** Sets what all the list's recipients get. */
    void share(long list, Content content);

    /** Whether the list exists and has not expired. */
    boolean isKept(long list, long nowMillis);

    /** Sets when the list is deleted. */
    void expireList(long list, long atMillis);

    /** What all the list's recipients get, if they have no content of their own. */
    Content sharedContent(long list);

    /** Appends those that are not in the list yet. */
    void append(long list, List<Recipient> recipients);

    /** The recipients after that number, in order. */
    List<Recipient> recipients(long list, long after, int limit);

    /** The {@linkplain Recipient#address addresses} in these chats, at least one, that have been handed to the outbox. */
    Set<Chat> served(long list, Set<String> chatIds);

    /** Notes that these recipients, at least one, are in the outbox. */
    void markQueued(long list, List<Long> numbers);

    /** Notes that a queued recipient has a result. False if that is known already. */
    boolean markDone(long list, long number);

    /** Adds a file's content or path, unless the list has one with that key. */
    void addFile(long list, String key, Media.Source file);

    /** The platform's copy of the file, once it has one. */
    Optional<Media> uploaded(long list, String key);

    /** Whether the file is being uploaded for a recipient. */
    boolean isUploading(long list, String key);

    /** Gives a file that has no copy, and notes that it is being uploaded for that recipient. */
    Media.Source beginUpload(long list, String key, long number);

    /** Ends the uploads for that recipient, and gives their files' keys. */
    List<String> endUploads(long list, long number);

    /** Puts the platform's copy, which has a {@link Media.Remote} source, in the place of the file's content. */
    void keepCopy(long list, String key, Media copy);

    /** Stages entries of the outbox. */
    void stage(List<StagingChange> entries);
}
