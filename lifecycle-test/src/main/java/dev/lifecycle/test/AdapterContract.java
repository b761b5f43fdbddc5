package dev.lifecycle.test;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.storage.Storages;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the bot relies on in every adapter, as JUnit tests. Extend it, and give it your adapter and a driver for your platform. Each
 * test runs a real bot on an SQLite file, so it needs {@code org.xerial:sqlite-jdbc}.
 */
public abstract class AdapterContract {

    private final WatchedIntake intake = new WatchedIntake();
    private final CountDownLatch release = new CountDownLatch(1);
    private final TestKit kit = TestKit.start();
    private @Nullable ChatDriver driver;
    private @Nullable Adapter adapter;
    private @Nullable Bot bot;

    /** Starts what plays the users, once for each test. It is closed after the test. */
    protected abstract ChatDriver startDriver();

    /** A new adapter that talks to that driver, for the same account each time. A restart asks for another. */
    protected abstract Adapter newAdapter();

    @BeforeEach
    final void startTheBot(@TempDir Path directory) {
        driver = kit.use(startDriver());
        kit.run(() -> {
            adapter = newAdapter();
            bot = Bot.create(new BotOptions()
                    .adapter(intake.around(adapter))
                    .storage(Storages.sqlite(directory))
                    .bus(kit.bus()));
            return bot.addPlugins(handlers());
        });
        connect();
    }

    @AfterEach
    final void stopTheBot() {
        release.countDown();
        kit.close();
    }

    private Plugin handlers() {
        Argument<String> item = Argument.of("item", String.class);
        return Plugin.named("contract")
                .onCommand("echo", UpdateContext::argumentText)
                .onCommand("slow", context -> {
                    release.await();
                    return "slow";
                })
                .onCommand("long", context -> longText())
                .onCommand(
                        "shop",
                        context -> Reply.text("Choose")
                                .row(
                                        Button.of("Tea", "buy", "tea"),
                                        Button.of("Other", "buy", "\u00e9\u4e2d".repeat(60))))
                .on(
                        Trigger.button("buy").arguments(item),
                        context -> Reply.text("Bought " + context.get(item)).replacing())
                .onCommand("stream", context -> {
                    Draft draft = context.draft();
                    draft.push("One");
                    draft.push(" two");
                    return null;
                })
                .onCommand("ask", context -> Move.enter("ask", "name", "").reply("Name?"))
                .scene(Scene.named("ask", String.class)
                        .step("name", (context, state) -> Move.exit().reply("Hello, " + context.text())))
                .on(Trigger.message(), UpdateContext::text);
    }

    private static String longText() {
        return IntStream.range(0, 1500).mapToObj(number -> "word" + number).collect(Collectors.joining(" "));
    }

    private void connect() {
        requireNonNull(driver).connect(name -> null, List.of(requireNonNull(adapter)));
    }

    private Conversation newUser() {
        return kit.newUser(requireNonNull(driver).platform());
    }

    private IncomingUpdate lastOffered() {
        return intake.offered.get(intake.offered.size() - 1);
    }

    @Test
    final void anAdapterNamesItsAccountBeforeItIsOpenedAndCanBeClosedUnopened() {
        Adapter unopened = newAdapter();

        assertEquals(requireNonNull(driver).platform(), unopened.platform());
        assertEquals(requireNonNull(adapter).accountId(), unopened.accountId());
        assertFalse(unopened.accountId().isBlank());
        unopened.close();
    }

    @Test
    final void aCommandIsAnsweredInItsOwnChatOnly() {
        Conversation other = newUser().send("hello").expectReply("hello");
        IncomingUpdate first = lastOffered();

        newUser().send("/echo one two").expectReply("one two").expectNoReply();

        other.expectNoReply();
        IncomingUpdate second = lastOffered();
        assertEquals(IncomingUpdate.MESSAGE, second.type());
        assertEquals(Chat.Type.PRIVATE, requireNonNull(second.chat()).type());
        assertNotEquals(first.chat(), second.chat());
        assertNotEquals(
                requireNonNull(first.sender()).id(),
                requireNonNull(second.sender()).id());
    }

    @Test
    final void markupInATextStaysTextInBothDirections() {
        String text = "a <b>b</b> <!channel> &amp; & *c* _d_ `e` [f](g) \"h\" \\ \u0416 \ud83d\ude00\nsecond line";

        newUser().send(text).expectReply(text);

        assertEquals(text, lastOffered().text());
    }

    @Test
    final void aChatKeepsItsOrderAndEqualTextsAreNoRepeats() {
        List<String> texts = List.of("1", "2", "2", "3");
        Conversation user = newUser();

        texts.forEach(user::send);

        texts.forEach(user::expectReply);
        user.expectNoReply();
    }

    @Test
    final void anUpdateIsConfirmedWhileItsChatIsBusyAndOtherChatsGoOn() {
        Conversation busy = newUser().send("/slow").send("after");

        newUser().send("hello").expectReply("hello");
        kit.patience.until(
                "all updates to be confirmed",
                () -> Optional.ofNullable(driver).filter(ChatDriver::isIdle),
                kit::conversations);

        release.countDown();
        busy.expectReply("slow").expectReply("after");
    }

    @Test
    final void anUpdateThatTheBotRefusesIsOfferedAgainUnderTheSameId() {
        intake.refuseNext();

        newUser().send("again").expectReply("again").expectNoReply();

        List<String> ids = intake.offered.stream()
                .filter(update -> "again".equals(update.text()))
                .map(IncomingUpdate::id)
                .toList();
        assertTrue(ids.size() > 1, "It was offered once");
        assertEquals(List.of(ids.get(0)), ids.stream().distinct().toList());
    }

    @Test
    final void aStoredUpdateReadsTheSameInTheNextProcess() throws Exception {
        newUser()
                .send("hello")
                .expectReply("hello")
                .send("/shop")
                .expectReply("Choose")
                .press("Tea")
                .expectEdit("Bought tea");

        kit.restart();

        for (IncomingUpdate update : intake.offered) {
            assertEquals(partsOf(update), partsOf(requireNonNull(adapter).decode(update.payload())));
        }
    }

    private static List<@Nullable Object> partsOf(IncomingUpdate update) {
        return Arrays.asList(
                update.id(),
                update.type(),
                update.chat(),
                update.sender(),
                update.text(),
                update.buttonData(),
                update.topicId(),
                update.messageId(),
                update.isNativeCommand());
    }

    @Test
    final void aButtonCarriesALongPayloadAndItsPressReplacesTheMessage() {
        newUser()
                .send("/shop")
                .expectReply("Choose")
                .expectButtons("Tea", "Other")
                .press("Other")
                .expectEdit("Bought " + "\u00e9\u4e2d".repeat(60))
                .expectButtons()
                .expectNoReply();

        assertEquals(IncomingUpdate.BUTTON, lastOffered().type());
    }

    @Test
    final void aLongTextArrivesWholeAndInOrder() {
        Conversation user = newUser().send("/long");

        var shown = new StringBuilder();
        while (!shown.toString().contains("word1499")) {
            shown.append(user.nextReply().text()).append(' ');
        }

        assertEquals(longText(), shown.toString().replaceAll("\\s+", " ").strip());
    }

    @Test
    final void aDraftEndsAsOneMessage() {
        Conversation user = newUser().send("/stream");

        kit.awaitIdle();

        ChatLog chats = requireNonNull(driver).chats();
        BotMessage standing = chats.newest(user.chatId(), any -> true);
        assertEquals("One two", standing == null ? null : standing.text(), user::toString);
        assertEquals(
                null,
                chats.newest(
                        user.chatId(),
                        other -> other.id() != requireNonNull(standing).id()),
                user::toString);
    }

    @Test
    final void aStoredMessageReachesAChatThatIsKnownByItsIdAlone() {
        Conversation user = newUser().send("hello").expectReply("hello");

        requireNonNull(bot)
                .messenger()
                .enqueue(Chat.of(requireNonNull(lastOffered().chat()).id()), "news");

        user.expectReply("news").expectNoReply();
    }

    @Test
    final void aSceneGoesOnAfterARestart() {
        Conversation user = newUser().send("/ask").expectReply("Name?").expectNoReply();

        kit.restart();
        connect();

        user.send("Ann").expectReply("Hello, Ann").expectNoReply();
    }
}
