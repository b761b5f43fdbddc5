package dev.lifecycle.bot.internal.broadcast;

import dev.lifecycle.bot.broadcast.BroadcastStatus;
import dev.lifecycle.bot.broadcast.BroadcastStatus.State;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables.Content;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables.Recipient;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.queue.spi.StagingChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The rules of an account's broadcasts, within one transaction.
 *
 * <p>No thread feeds the outbox. The commit that finishes a broadcast's message also counts it and stages the next
 * ones, so a crash loses no place, and only a few messages are ever ahead of the bot's others. A start or a resume
 * stages a trigger, an entry whose finish does the same.
 */
record BroadcastLedger(BroadcastTables tables, BroadcastEntries entries, long nowMillis) {

    /** Little more than a second at Telegram's pace, which is how long a message of the Messenger waits for them. */
    private static final int MOST_QUEUED = 40;

    /** Waiting for that many free places lets several messages share the statements that stage them. */
    private static final int LEAST_STAGED_AT_ONCE = 10;

    /** Each is copied through memory into the outbox. */
    private static final int MOST_UPLOADS = 4;

    private static final int PAGE = 100;

    /** Makes a complete list a broadcast, unless the id is taken, and gives the broadcast that has the id. */
    BroadcastStatus begin(String id, long list, long listed) {
        if (tables.lock(id).isEmpty()) {
            RecipientWriter.requireKept(tables, list, nowMillis);
            tables.insert(new BroadcastRow(id, list, listed, nowMillis));
        }
        BroadcastRow broadcast = tables.lock(id).orElseThrow();
        if (broadcast.list != list) {
            tables.expireList(list, 0);
        } else if (broadcast.endedAtMillis == BroadcastRow.NOT_ENDED) {
            tables.expireList(list, Long.MAX_VALUE);
            save(broadcast);
            trigger();
        }
        return broadcast.status();
    }

    /** Changes the broadcast's state, and tells whether it was in one of those. */
    boolean move(String id, Set<State> from, State to) {
        BroadcastRow broadcast = tables.lock(id).orElse(null);
        if (broadcast == null || !from.contains(broadcast.state)) {
            return false;
        }
        broadcast.state = to;
        save(broadcast);
        if (to == State.RUNNING) {
            trigger();
        }
        return true;
    }

    /**
     * Counts a recipient's first result.
     *
     * @param copies gives the platform's copies of the message's files, if it has named any
     */
    void count(long list, long number, BroadcastResult result, Supplier<List<Media>> copies) {
        BroadcastRow broadcast = tables.lockByList(list).orElse(null);
        if (broadcast == null || !tables.markDone(list, number)) {
            return;
        }
        broadcast.queued--;
        switch (result) {
            case SENT -> broadcast.sent++;
            case UNREACHABLE -> broadcast.unreachable++;
            case FAILED -> broadcast.failed++;
        }
        List<String> uploaded = broadcast.uploads > 0 ? tables.endUploads(list, number) : List.of();
        if (!uploaded.isEmpty()) {
            broadcast.uploads--;
            keepCopies(list, number, uploaded, copies.get());
        }
        save(broadcast);
    }

    /** A file that gets no copy here is uploaded again for the next recipient. */
    private void keepCopies(long list, long number, List<String> uploaded, List<Media> copies) {
        Content own = tables.recipients(list, number - 1, 1).get(0).content();
        List<String> keys = (own == null ? tables.sharedContent(list) : own).fileKeys();
        if (copies.size() != keys.size()) {
            return;
        }
        for (String key : uploaded) {
            Media copy = copies.get(keys.indexOf(key));
            if (copy.source() instanceof Media.Remote) {
                tables.keepCopy(list, key, copy);
            }
        }
    }

    /** Fills the outbox's free places, in equal parts from the running broadcasts. Only for the outbox's holder. */
    void feed() {
        int room = (int) (MOST_QUEUED - tables.queued());
        if (room < LEAST_STAGED_AT_ONCE) {
            return;
        }
        List<BroadcastRow> sending = tables.lockSending(room);
        for (int i = 0; i < sending.size(); i++) {
            room -= feedFrom(sending.get(i), room / (sending.size() - i));
        }
    }

    /** Stages the broadcast's next messages, at most that many, and tells how many. */
    private int feedFrom(BroadcastRow broadcast, int share) {
        List<Recipient> page = tables.recipients(broadcast.list, broadcast.passed, PAGE);
        // Repeats are dropped here, since an index of all chats would make a long list slow to store.
        Set<Chat> served = new HashSet<>(tables.served(
                broadcast.list, page.stream().map(next -> next.chat().id()).collect(Collectors.toSet())));
        Content shared = page.get(0).content() == null ? tables.sharedContent(broadcast.list) : null;
        List<StagingChange> changes = new ArrayList<>();
        List<Long> numbers = new ArrayList<>();
        for (Recipient recipient : page) {
            if (served.add(recipient.address())) {
                Content content = Objects.requireNonNull(shared == null ? recipient.content() : shared);
                Optional<UnaryOperator<List<Media>>> files =
                        numbers.size() < share ? filesFor(broadcast, recipient, content) : Optional.empty();
                if (files.isEmpty()) {
                    break;
                }
                changes.addAll(entries.message(broadcast, recipient, content.reply(), files.get()));
                numbers.add(recipient.number());
            }
            broadcast.passed = recipient.number();
        }
        if (!numbers.isEmpty()) {
            tables.markQueued(broadcast.list, numbers);
            tables.stage(changes);
            broadcast.queued += numbers.size();
        } else if (broadcast.queued == 0) {
            // The page held only repeats, so no finish would bring the broadcast further.
            trigger();
        }
        save(broadcast);
        return numbers.size();
    }

    /** What puts the real files in the place of the stored reply's. Empty if the message has to wait for an upload. */
    private Optional<UnaryOperator<List<Media>>> filesFor(
            BroadcastRow broadcast, Recipient recipient, Content content) {
        List<String> keys = content.fileKeys();
        if (keys.isEmpty() || entries.templates().isUnsendable(content.reply())) {
            return Optional.of(UnaryOperator.identity());
        }
        Map<String, UnaryOperator<Media>> real = new HashMap<>();
        real.put(Content.NOT_UPLOADED, UnaryOperator.identity());
        for (String key : keys) {
            // The platform may have taken a file for another kind, which need not fit in an album.
            tables.uploaded(broadcast.list, key)
                    .ifPresent(copy ->
                            real.put(key, stored -> keys.size() == 1 ? copy : new Media(stored.kind(), copy.source())));
        }
        List<String> missing =
                keys.stream().filter(key -> !real.containsKey(key)).distinct().toList();
        if (!missing.isEmpty()) {
            if (broadcast.uploads >= MOST_UPLOADS
                    || missing.stream().anyMatch(key -> tables.isUploading(broadcast.list, key))) {
                return Optional.empty();
            }
            broadcast.uploads++;
        }
        for (String key : missing) {
            Media.Source source = tables.beginUpload(broadcast.list, key, recipient.number());
            real.put(key, stored -> new Media(stored.kind(), source));
        }
        return Optional.of(stored -> IntStream.range(0, keys.size())
                .mapToObj(i -> Objects.requireNonNull(real.get(keys.get(i))).apply(stored.get(i)))
                .toList());
    }

    private void trigger() {
        tables.stage(List.of(entries.trigger()));
    }

    /** Writes it, and ends it if no message is left to go. */
    private void save(BroadcastRow broadcast) {
        boolean cancelled = broadcast.state == State.CANCELLED;
        if (broadcast.queued == 0 && (cancelled || broadcast.passed == broadcast.listed)) {
            broadcast.state = cancelled ? State.CANCELLED : State.FINISHED;
            broadcast.endedAtMillis = nowMillis;
            tables.expireList(broadcast.list, 0);
        }
        tables.update(broadcast);
    }
}
