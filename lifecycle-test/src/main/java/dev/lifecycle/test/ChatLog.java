package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has happened in each chat, and how far a test has read. A {@link ChatDriver} reports to it. Thread-safe. */
public final class ChatLog {

    enum Kind {
        REPLY,
        EDIT,
        DRAFT,
        NOTICE,
        /** The answer to a pre-checkout query. */
        CHECKOUT,
        /** The answer to an inline query. */
        RESULTS,
        DELETION
    }

    private static final int PRINTED_CHATS = 10;

    private static final class Line {
        final Kind kind;
        final BotMessage message;
        boolean read;

        /** The users whom it has made reply. */
        final Set<Long> answeredBy = new HashSet<>(0);

        Line(Kind kind, BotMessage message) {
            this.kind = kind;
            this.message = message;
        }

        @Override
        public String toString() {
            String how = kind == Kind.REPLY ? "" : " (" + kind.name().toLowerCase(Locale.ROOT) + ")";
            return "bot" + how + ": " + message;
        }
    }

    /** The bot's lines, and the users' as text. */
    private final Map<Long, List<Object>> lines = new LinkedHashMap<>();

    private final Map<String, Long> chatsOfQueries = new HashMap<>();
    private final Map<Long, BotMessage> lastRead = new HashMap<>();

    /** The sender of each user's message, by its id. */
    private final Map<Integer, Long> senders = new HashMap<>();

    private long lastQuery;

    /** Reports a new message of the bot. */
    public void addMessage(long chatId, BotMessage message) {
        add(chatId, Kind.REPLY, message);
    }

    /** Reports the new content of the message with that id. */
    public void addEdit(long chatId, BotMessage message) {
        add(chatId, Kind.EDIT, message);
    }

    /** Reports that the message with that id is gone. */
    public void addDeletion(long chatId, BotMessage message) {
        add(chatId, Kind.DELETION, message);
    }

    /** Reports the text of a draft so far. */
    public void addDraft(long chatId, BotMessage draft) {
        add(chatId, Kind.DRAFT, draft);
    }

    /** Reports the short notice that answers a press. */
    public void addNotice(long chatId, BotMessage notice) {
        add(chatId, Kind.NOTICE, notice);
    }

    synchronized void clear() {
        lines.clear();
        chatsOfQueries.clear();
        lastRead.clear();
        senders.clear();
    }

    synchronized void note(long chat, String line) {
        lines.computeIfAbsent(chat, id -> new ArrayList<>()).add(line);
    }

    synchronized void add(long chat, Kind kind, BotMessage message) {
        lines.computeIfAbsent(chat, id -> new ArrayList<>()).add(new Line(kind, message));
    }

    /** An id for a query whose answer will be shown in that chat. */
    synchronized String newQuery(long chat) {
        String id = "query-" + ++lastQuery;
        chatsOfQueries.put(id, chat);
        return id;
    }

    /** Takes a call that neither sends nor edits a message. */
    synchronized void addIfSeen(ApiCall call) {
        var shown = new BotMessage(0, call);
        Long pressedIn = chatsOfQueries.remove(call.param("callback_query_id"));
        Long paidIn = chatsOfQueries.remove(call.param("pre_checkout_query_id"));
        if (call.is("sendMessageDraft")) {
            add(call.chatId(), Kind.DRAFT, shown);
        } else if (paidIn != null) {
            add(paidIn, Kind.CHECKOUT, shown);
        }
        Long searchedIn = chatsOfQueries.remove(call.param("inline_query_id"));
        if (searchedIn != null) {
            add(searchedIn, Kind.RESULTS, shown);
        }
        Long askedIn = pressedIn == null ? paidIn : pressedIn;
        if (askedIn != null && !shown.text().isEmpty()) {
            add(askedIn, Kind.NOTICE, shown);
        }
    }

    /** Reads up to the first unread line of the kind that fits, and gives it. If none fits, nothing is read. */
    synchronized @Nullable BotMessage read(long chat, Kind kind, Predicate<BotMessage> fits) {
        List<Line> unread =
                linesOfBot(chat).filter(line -> line.kind == kind && !line.read).toList();
        for (int index = 0; index < unread.size(); index++) {
            BotMessage message = unread.get(index).message;
            if (fits.test(message)) {
                unread.subList(0, index + 1).forEach(line -> line.read = true);
                if (message.id() != 0 && kind != Kind.DELETION) {
                    lastRead.put(chat, message);
                }
                return message;
            }
        }
        return null;
    }

    synchronized @Nullable BotMessage latest(long chat, Kind kind) {
        return linesOfBot(chat)
                .filter(line -> line.kind == kind)
                .map(line -> line.message)
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    /** Notes a user's message, and gives the bot's latest that forces this user to reply, unless they have done so. */
    synchronized @Nullable BotMessage takeForcedReply(long chat, JsonNode message) {
        long user = message.path("from").path("id").asLong();
        senders.put(message.path("message_id").asInt(), user);
        Line forcing = linesOfBot(chat)
                .filter(line -> forces(line.message.call().parameters(), user))
                .reduce((older, newer) -> newer)
                .orElse(null);
        return forcing != null && forcing.answeredBy.add(user) ? forcing.message : null;
    }

    private boolean forces(JsonNode sent, long user) {
        JsonNode markup = sent.path("reply_markup");
        Long addressee =
                senders.get(sent.path("reply_parameters").path("message_id").asInt());
        return markup.path("force_reply").asBoolean()
                && (!markup.path("selective").asBoolean() || (addressee != null && addressee == user));
    }

    /** The message whose keys the chat shows, unless a later one has removed them. */
    synchronized @Nullable BotMessage withKeys(long chat) {
        return linesOfBot(chat)
                .map(line -> line.message)
                .filter(message -> !message.keys().isEmpty()
                        || message.call()
                                .parameters()
                                .at("/reply_markup/remove_keyboard")
                                .asBoolean())
                .reduce((older, newer) -> newer)
                .filter(message -> !message.keys().isEmpty())
                .orElse(null);
    }

    synchronized @Nullable BotMessage lastRead(long chat) {
        return lastRead.get(chat);
    }

    /** The newest message that fits as it now stands, after edits and deletions. */
    synchronized @Nullable BotMessage newest(long chat, Predicate<BotMessage> fits) {
        var standing = new TreeMap<Integer, BotMessage>(Comparator.reverseOrder());
        linesOfBot(chat).filter(line -> line.message.id() != 0).forEach(line -> {
            if (line.kind == Kind.DELETION) {
                standing.remove(line.message.id());
            } else {
                standing.put(line.message.id(), line.message);
            }
        });
        return standing.values().stream().filter(fits).findFirst().orElse(null);
    }

    private Stream<Line> linesOfBot(long chat) {
        return lines.getOrDefault(chat, List.of()).stream()
                .filter(Line.class::isInstance)
                .map(Line.class::cast);
    }

    synchronized String print(long chat) {
        return lines.getOrDefault(chat, List.of()).stream()
                .map(line -> "\n  " + line.toString().replace("\n", "\n      "))
                .collect(Collectors.joining("", "\nChat " + chat + " so far:", ""));
    }

    synchronized String print() {
        String more = lines.size() > PRINTED_CHATS ? "\nand " + (lines.size() - PRINTED_CHATS) + " more chats" : "";
        return lines.keySet().stream().limit(PRINTED_CHATS).map(this::print).collect(Collectors.joining("", "", more));
    }
}
