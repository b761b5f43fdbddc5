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
 *
 * <p>Texts, presses and the expectations work on every platform. What only Telegram has, such as albums and payments, throws an
 * {@link UnsupportedOperationException} on the others.
 */
public final class Conversation {

    private final TestKit kit;
    private final ChatDriver driver;
    private final ChatLog log;
    private final ChatUser user;
    private final long chatId;

    Conversation(TestKit kit, ChatDriver driver, ChatUser user) {
        this.kit = kit;
        this.driver = driver;
        this.log = driver.chats();
        this.user = user;
        this.chatId = user.chatId();
    }

    /** The user's id. */
    public long userId() {
        return user.id();
    }

    /** The chat's id, which in a private chat is the user's. */
    public long chatId() {
        return chatId;
    }

    /** The same user and chat, with a client in that language, such as {@code pt-br}. */
    public Conversation speaking(String language) {
        return new Conversation(kit, driver, new ChatUser(user.id(), user.name(), language, chatId));
    }

    /** The same user and chat, with that first name. */
    public Conversation named(String firstName) {
        return new Conversation(kit, driver, new ChatUser(user.id(), firstName, user.language(), chatId));
    }

    /** The same user in another chat, such as {@link TestKit#newGroup()}. */
    public Conversation in(long otherChatId) {
        return new Conversation(kit, driver, new ChatUser(user.id(), user.name(), user.language(), otherChatId));
    }

    /** A user and a chat with the same numbers on another platform, such as {@code slack}. To the bot they are different ones. */
    public Conversation on(String platform) {
        return new Conversation(kit, kit.driver(platform), user);
    }

    /** The same user and chat, talking to the account {@code lifecycle.telegram.bots.NAME}. */
    public Conversation withAccount(String name) {
        return new Conversation(kit, kit.telegram(name).driver(), user);
    }

    /** Makes the user an admin of this group, for the rest of the test. */
    public Conversation asAdmin() {
        actions().telegram().makeAdmin(chatId, userId());
        return this;
    }

    /** The same user and chat, as an admin who writes in the group's name. Presses still name the user, as on Telegram. */
    public Conversation asAnonymousAdmin() {
        actions().telegram().members().makeAnonymous(chatId, userId());
        return new Conversation(kit, new TelegramDriver(actions().telegram(), true), user).asAdmin();
    }

    /** Sends a text or a command. After a message that forces this user to reply, it is a reply, as in Telegram's clients. */
    public Conversation send(String text) {
        note(text);
        driver.send(user, text);
        return this;
    }

    /** Sends a text as a reply to the bot's message that was read last. */
    public Conversation reply(String text) {
        return replyTo(lastRead("replying to it"), text);
    }

    /** Sends a text as a reply to that message, which {@link #nextReply()} has given. */
    public Conversation replyTo(BotMessage message, String text) {
        note("(replies) " + text);
        actions().send(Messages.withText(actions().blank(), text), message);
        return this;
    }

    /** Shares the user's own phone number. */
    public Conversation sendContact(String phoneNumber) {
        ObjectNode contact = actions()
                .user()
                .retain("first_name")
                .put("phone_number", phoneNumber)
                .put("user_id", userId());
        return say("(contact) " + phoneNumber, actions().blank().set("contact", contact));
    }

    /** Shares a point on the map. */
    public Conversation sendLocation(double latitude, double longitude) {
        ObjectNode point = FakeJson.object().put("latitude", latitude).put("longitude", longitude);
        return say(
                "(location) " + latitude + ", " + longitude, actions().blank().set("location", point));
    }

    /** Sends a file that the bot can download. */
    public Conversation sendDocument(String fileName, byte[] content) {
        note("(document) " + fileName);
        driver.sendDocument(user, fileName, content);
        return this;
    }

    /** Sends a voice message that the bot can download. */
    public Conversation sendVoice(byte[] content) {
        return say(
                "(voice)",
                actions().blank().set("voice", actions().file(content).put("duration", 1)));
    }

    /** Joins this group. */
    public Conversation join() {
        actions().add("(joins)", List.of(actions().user()));
        return this;
    }

    /** Adds those users to this group. */
    public Conversation add(Conversation... others) {
        actions()
                .add(
                        "(adds members)",
                        Stream.of(others).map(other -> other.actions().user()).toList());
        return this;
    }

    /** Blocks the bot, which is told so. From now on its messages to this user are refused. */
    public Conversation block() {
        actions().setBlocking(true);
        return this;
    }

    /** Unblocks the bot. */
    public Conversation unblock() {
        actions().setBlocking(false);
        return this;
    }

    /** Types the bot's name and this text; see {@link #expectResults}. */
    public Conversation inlineQuery(String text) {
        return act(
                "(inline) " + text,
                "inline_query",
                actions().query().put("query", text).put("offset", ""));
    }

    /** Sends a message with these fields of the Bot API's {@code Message}, as in <code>{"location": {…}}</code>. */
    public Conversation sendJson(String fields) {
        if (!(FakeJson.parse(fields) instanceof ObjectNode content)) {
            throw new IllegalArgumentException("Not a JSON object: " + fields);
        }
        return say(fields, actions().blank().setAll(content));
    }

    /** Sends a photo that the bot can download. The caption may be empty. */
    public Conversation sendPhoto(String caption, byte[] content) {
        return say("(photo) " + caption, actions().photo(caption, content));
    }

    /** Sends 2 to 10 photos as an album, with the caption, which may be empty, on the first. */
    public Conversation sendAlbum(String caption, byte[]... photos) {
        if (photos.length < 2 || photos.length > 10) {
            throw new IllegalArgumentException("An album has 2 to 10 items, not " + photos.length);
        }
        String album = Long.toString(TestKit.newId());
        actions().telegram().inOneBatch(() -> {
            for (int index = 0; index < photos.length; index++) {
                String own = index == 0 ? caption : "";
                say("(album) " + own, actions().photo(own, photos[index]).put("media_group_id", album));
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
        return press(message, label);
    }

    /**
     * Presses the button as that version of the message had it, whatever the bot has made of the message since. Two such presses are
     * a double tap.
     */
    public Conversation press(BotMessage message, String label) {
        if (!message.buttons().contains(label)) {
            throw failure("The message has no button [" + label + "], but " + message.buttons() + ".");
        }
        note("(presses) " + label);
        try {
            driver.press(user, message, message.buttons().indexOf(label));
        } catch (IllegalArgumentException unpressable) {
            throw failure(String.valueOf(unpressable.getMessage()));
        }
        return this;
    }

    /** Waits until the chat's reply keyboard has that key, and sends its label. For the other keys, send a contact or a location. */
    public Conversation pressKey(String label) {
        BotMessage message = waitFor(
                "a key [" + label + "]",
                () -> Optional.ofNullable(log.withKeys(chatId))
                        .filter(shown -> shown.keys().contains(label)));
        JsonNode key = message.find("keyboard", label);
        if (key.path("request_contact").asBoolean()
                || key.path("request_location").asBoolean()
                || key.has("web_app")) {
            throw failure("The key [" + label + "] sends no text. Use sendContact, sendLocation or sendJson.");
        }
        return send(label);
    }

    /** Presses the stop button of a draft. */
    public Conversation stopDraft() {
        BotMessage draft = waitFor("a draft", () -> Optional.ofNullable(log.latest(chatId, Kind.DRAFT)));
        note("(stops the draft)");
        driver.stopDraft(user, draft);
        return this;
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
        act("(checks out)", "pre_checkout_query", actions().query().setAll(payment));
        if (!read("an answer to the pre-checkout query", Kind.CHECKOUT, any -> true)
                .call()
                .parameters()
                .path("ok")
                .asBoolean()) {
            return this;
        }
        String charge = "charge-" + TestKit.newId();
        payment.put("telegram_payment_charge_id", charge).put("provider_payment_charge_id", charge);
        return act("(pays)", "message", actions().blank().set("successful_payment", payment));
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
        BotMessage last = lastRead("its buttons");
        if (!last.buttons().equals(List.of(labels))) {
            throw failure("Expected the buttons " + List.of(labels) + ", but got " + last.buttons() + ".");
        }
        return this;
    }

    /** Waits until the chat's reply keyboard has exactly these keys, row after row; with none, until it has no keyboard. */
    public Conversation expectKeys(String... labels) {
        waitFor(
                "the keys " + List.of(labels),
                () -> Optional.of(Optional.ofNullable(log.withKeys(chatId))
                                .map(BotMessage::keys)
                                .orElse(List.of()))
                        .filter(List.of(labels)::equals));
        return this;
    }

    /** Expects the bot to delete a message in the chat, its own or a user's. */
    public Conversation expectDeletion() {
        read("a deletion", Kind.DELETION, any -> true);
        return this;
    }

    /** Expects the bot to delete that message. Earlier deletions are passed over. */
    public Conversation expectDeletion(BotMessage message) {
        read("the deletion of \"" + message.text() + "\"", Kind.DELETION, deleted -> deleted.id() == message.id());
        return this;
    }

    /** Waits for the next edit of a message in the chat, for checks of your own. */
    public BotMessage nextEdit() {
        return read("an edit", Kind.EDIT, any -> true);
    }

    /** Expects a message to be edited to this text. Earlier edits are passed over. */
    public Conversation expectEdit(String text) {
        read("an edit to \"" + text + "\"", Kind.EDIT, edit -> edit.text().equals(text));
        return this;
    }

    /** Expects a draft that begins with this text, as the bot may coalesce pushes. Earlier drafts are passed over. */
    public Conversation expectDraft(String beginning) {
        if (driver instanceof FakeSlack) {
            throw new UnsupportedOperationException(
                    "On Slack a draft is a message that is edited. Use expectReplyContaining for its beginning, and expectEdit for the whole text.");
        }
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

    /** Expects the next answer to an inline query to have results with exactly these titles. */
    public Conversation expectResults(String... titles) {
        List<String> given = read("an answer to the inline query", Kind.RESULTS, any -> true)
                .call()
                .parameters()
                .path("results")
                .valueStream()
                .map(result -> result.path("title").asText())
                .toList();
        if (!given.equals(List.of(titles))) {
            throw failure("Expected the results " + List.of(titles) + ", but got " + given + ".");
        }
        return this;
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

    private <T> T waitFor(String expected, Supplier<Optional<T>> attempt) {
        return kit.patience.until(expected, attempt, () -> log.print(chatId));
    }

    private AssertionError failure(String problem) {
        return new Patience.Failure(problem + log.print(chatId));
    }

    private BotMessage lastRead(String purpose) {
        BotMessage last = log.lastRead(chatId);
        if (last == null) {
            throw new IllegalStateException("Expect a reply or an edit before " + purpose);
        }
        return last;
    }

    private UserActions actions() {
        if (driver instanceof TelegramDriver telegram) {
            return telegram.actionsOf(user);
        }
        throw new UnsupportedOperationException(
                "Only a user on Telegram can do that, and this one is on " + driver.platform());
    }

    private void note(String description) {
        log.note(chatId, user.name() + ": " + description);
    }

    private Conversation say(String description, ObjectNode message) {
        note(description);
        actions().send(message, null);
        return this;
    }

    private Conversation act(String description, String kind, JsonNode update) {
        actions().act(description, kind, update);
        return this;
    }
}
