package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.test.ChatLog.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One user in one chat. Actions return at once; expectations wait, and fail with the chat so far. Replies are read in
 * order, each once, by all who share the chat.
 */
public final class Conversation {

    private final TestKit kit;
    private final FakeTelegram telegram;
    private final ChatLog log;
    private final ObjectNode user;
    private final long chatId;

    Conversation(TestKit kit, FakeTelegram telegram, ObjectNode user, long chatId) {
        this.kit = kit;
        this.telegram = telegram;
        this.log = telegram.chats();
        this.user = user;
        this.chatId = chatId;
    }

    /** The user's id. */
    public long userId() {
        return user.path("id").asLong();
    }

    /** The chat's id, which in a private chat is the user's. */
    public long chatId() {
        return chatId;
    }

    /** The same user and chat, with a client in that language, such as {@code pt-br}. */
    public Conversation speaking(String language) {
        return new Conversation(kit, telegram, user.deepCopy().put("language_code", language), chatId);
    }

    /** The same user and chat, with that first name. */
    public Conversation named(String firstName) {
        return new Conversation(kit, telegram, user.deepCopy().put("first_name", firstName), chatId);
    }

    /** The same user in another chat, such as {@link TestKit#newGroup()}. */
    public Conversation in(long otherChatId) {
        return new Conversation(kit, telegram, user, otherChatId);
    }

    /** The same user and chat, talking to the account {@code lifecycle.telegram.bots.NAME}. */
    public Conversation withAccount(String name) {
        return new Conversation(kit, kit.telegram(name), user, chatId);
    }

    /** Sends a text or a command. */
    public Conversation send(String text) {
        return act(text, "message", Messages.withText(blank(), text));
    }

    /** Sends a message with these fields of the Bot API's {@code Message}, as in <code>{"location": {…}}</code>. */
    public Conversation sendJson(String fields) {
        if (!(FakeJson.parse(fields) instanceof ObjectNode content)) {
            throw new IllegalArgumentException("Not a JSON object: " + fields);
        }
        return act(fields, "message", blank().setAll(content));
    }

    /** Sends a photo that the bot can download. The caption may be empty. */
    public Conversation sendPhoto(String caption, byte[] content) {
        return act("(photo) " + caption, "message", photo(caption, content));
    }

    /** Sends 2 to 10 photos as an album, with the caption, which may be empty, on the first. */
    public Conversation sendAlbum(String caption, byte[]... photos) {
        if (photos.length < 2 || photos.length > 10) {
            throw new IllegalArgumentException("An album has 2 to 10 items, not " + photos.length);
        }
        String album = Long.toString(TestKit.newId());
        telegram.inOneBatch(() -> {
            for (int index = 0; index < photos.length; index++) {
                String own = index == 0 ? caption : "";
                act("(album) " + own, "message", photo(own, photos[index]).put("media_group_id", album));
            }
        });
        return this;
    }

    /** Waits until a message in the chat has a button with that label, and presses it on the newest such message. */
    public Conversation press(String label) {
        BotMessage message = waitFor(
                "a button [" + label + "]",
                () -> Optional.ofNullable(
                        log.newest(chatId, shown -> shown.buttons().contains(label))));
        JsonNode data = message.keys().get(message.buttons().indexOf(label)).get("callback_data");
        if (data == null) {
            throw failure("The button [" + label + "] has no callback data, so its press does not reach the bot.");
        }
        ObjectNode query = query().put("chat_instance", Long.toString(chatId)).put("data", data.asText());
        query.set("message", telegram.messages().fromBot(message.id(), message.call()));
        return act("(presses) " + label, "callback_query", query);
    }

    /** Presses the stop button of a draft. */
    public Conversation stopDraft() {
        BotMessage draft = waitFor("a draft", () -> Optional.ofNullable(log.latest(chatId, Kind.DRAFT)));
        ObjectNode stop = FakeJson.object()
                .put("draft_id", draft.call().parameters().path("draft_id").asInt());
        return act("(stops the draft)", "stopped_message_generation", stop.set("chat", blank().get("chat")));
    }

    /**
     * Waits for an invoice, and pays the newest: the bot gets the pre-checkout query and, if it agrees, the payment. The
     * reason of a refusal is a {@linkplain #expectNotice notice}.
     */
    public Conversation pay() {
        JsonNode invoice = waitFor(
                        "an invoice",
                        () -> Optional.ofNullable(
                                log.newest(chatId, shown -> shown.call().is("sendInvoice"))))
                .call()
                .parameters();
        ObjectNode payment = FakeJson.object()
                .put("currency", invoice.path("currency").asText())
                .put("invoice_payload", invoice.path("payload").asText())
                .put(
                        "total_amount",
                        invoice.path("prices").findValues("amount").stream()
                                .mapToLong(JsonNode::asLong)
                                .sum());
        act("(checks out)", "pre_checkout_query", query().setAll(payment));
        if (!read("an answer to the pre-checkout query", Kind.CHECKOUT, any -> true)
                .call()
                .parameters()
                .path("ok")
                .asBoolean()) {
            return this;
        }
        String charge = "charge-" + TestKit.newId();
        payment.put("telegram_payment_charge_id", charge).put("provider_payment_charge_id", charge);
        return act("(pays)", "message", blank().set("successful_payment", payment));
    }

    /** Waits for the bot's next message in the chat, for checks of your own. */
    public BotMessage nextReply() {
        return read("a reply", Kind.REPLY, any -> true);
    }

    /** Expects the next message to have exactly this text or caption. */
    public Conversation expectReply(String text) {
        return expectNext(Kind.REPLY, "the reply \"" + text + "\"", text::equals);
    }

    /** Expects the next message to contain each of the parts. */
    public Conversation expectReplyContaining(String... parts) {
        return expectNext(
                Kind.REPLY,
                "a reply that contains " + List.of(parts),
                text -> Stream.of(parts).allMatch(text::contains));
    }

    /** Expects the reply or edit that was read last to have exactly these buttons, row after row. */
    public Conversation expectButtons(String... labels) {
        BotMessage last = log.lastRead(chatId);
        if (last == null) {
            throw new IllegalStateException("Expect a reply or an edit before its buttons");
        }
        if (!last.buttons().equals(List.of(labels))) {
            throw failure("Expected the buttons " + List.of(labels) + ", but got " + last.buttons() + ".");
        }
        return this;
    }

    /** Expects a message to be edited to this text. Earlier edits are passed over. */
    public Conversation expectEdit(String text) {
        read("an edit to \"" + text + "\"", Kind.EDIT, edit -> edit.text().equals(text));
        return this;
    }

    /** Expects a draft that begins with this text, as the bot may coalesce pushes. Earlier drafts are passed over. */
    public Conversation expectDraft(String beginning) {
        read(
                "a draft that begins \"" + beginning + "\"",
                Kind.DRAFT,
                draft -> draft.text().startsWith(beginning));
        return this;
    }

    /** Expects the next notice, which answers a press or refuses a payment, to be this text. */
    public Conversation expectNotice(String text) {
        return expectNext(Kind.NOTICE, "the notice \"" + text + "\"", text::equals);
    }

    /** Waits as {@link TestKit#awaitIdle()} does, and expects that no message in the chat is unread. */
    public Conversation expectNoReply() {
        kit.awaitIdle();
        BotMessage unread = log.read(chatId, Kind.REPLY, any -> true);
        if (unread != null) {
            throw failure("Expected no reply, but got \"" + unread.text() + "\".");
        }
        return this;
    }

    /** The chat so far. */
    @Override
    public String toString() {
        return log.print(chatId).strip();
    }

    private Conversation expectNext(Kind kind, String expected, Predicate<String> fits) {
        String text = read(expected, kind, any -> true).text();
        if (!fits.test(text)) {
            throw failure("Expected " + expected + ", but got \"" + text + "\".");
        }
        return this;
    }

    private BotMessage read(String expected, Kind kind, Predicate<BotMessage> fits) {
        return waitFor(expected, () -> Optional.ofNullable(log.read(chatId, kind, fits)));
    }

    private BotMessage waitFor(String expected, Supplier<Optional<BotMessage>> attempt) {
        return kit.patience.until(expected, attempt, () -> log.print(chatId));
    }

    private AssertionError failure(String problem) {
        return new Patience.Failure(problem + log.print(chatId));
    }

    private Conversation act(String description, String kind, JsonNode update) {
        String who = user.path("first_name").asText();
        log.note(chatId, who + ": " + description);
        if (telegram.push(kind, update.toString()) < 0) {
            log.note(chatId, "(not delivered: the bot has not asked for " + kind + " updates)");
        }
        return this;
    }

    private ObjectNode blank() {
        return telegram.messages().blank(chatId, user);
    }

    private ObjectNode query() {
        return FakeJson.object().put("id", log.newQuery(chatId)).set("from", user);
    }

    private ObjectNode photo(String caption, byte[] content) {
        ObjectNode message = blank();
        message.putArray("photo")
                .add(StoredFiles.reference(telegram.addFile(content))
                        .put("width", 1)
                        .put("height", 1));
        return caption.isEmpty() ? message : message.put("caption", caption);
    }
}
