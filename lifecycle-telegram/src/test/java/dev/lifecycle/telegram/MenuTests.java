package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Menu;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MenuTests extends ConversationFixture {

    private static final Argument<String> ITEM = Argument.of("item", String.class);
    private static final Argument<Integer> INDEX = Argument.of("index", int.class);
    private static final Argument<Boolean> ON = Argument.of("on", boolean.class);

    private final List<String> items = new CopyOnWriteArrayList<>(List.of("a", "b", "c", "d", "e"));
    private final Set<String> chosen = ConcurrentHashMap.newKeySet();

    private Menu shop() {
        return Menu.of("shop").list("Shop", items, 2, item -> Button.of(item, "item", item));
    }

    private Menu item(String item) {
        return Menu.of("item", item)
                .showing("Item " + item)
                .row(Button.toggle("Want", chosen.contains(item), "want", item))
                .back("Back");
    }

    /** Its buttons name places, so the same button means another item after each press. */
    private Reply basket() {
        return Reply.text("Basket " + items)
                .rows(
                        IntStream.range(0, items.size())
                                .mapToObj(at -> Button.of("Drop " + at, "drop", at))
                                .toList(),
                        5);
    }

    @BeforeEach
    void declare() {
        pacing = true;
        plugin.onCommand("shop", context -> shop())
                .on(Trigger.button("shop"), context -> shop())
                .on(Trigger.button("item").arguments(ITEM), context -> item(context.get(ITEM)))
                .on(Trigger.button("want").arguments(ITEM, ON), context -> {
                    if (context.get(ON)) {
                        chosen.add(context.get(ITEM));
                    } else {
                        chosen.remove(context.get(ITEM));
                    }
                    return item(context.get(ITEM));
                })
                .onCommand("basket", context -> basket())
                .on(Trigger.button("drop").arguments(INDEX), context -> {
                    items.remove((int) context.get(INDEX));
                    return basket().replacing();
                });
    }

    private void awaitAnswers(int count) {
        Waits.until(() -> telegram.calls("answerCallbackQuery").size() == count);
        kit.awaitIdle();
    }

    @ParameterizedTest
    @EnumSource
    void pagesSubmenusAndTogglesRedrawOneMessageThroughARestart(PayloadType type) {
        start(created -> created.setPayloadType(type));

        ann.send("/shop").expectReply("Shop").expectButtons("a", "b", "‹", "1/3", "›");
        ann.press("›").expectEdit("Shop").expectButtons("c", "d", "‹", "2/3", "›");
        ann.press("d").expectEdit("Item d").expectButtons("⬜ Want", "Back");
        kit.restart();
        ann.press("⬜ Want").expectEdit("Item d").expectButtons("✅ Want", "Back");
        ann.press("Back").expectEdit("Shop").expectButtons("c", "d", "‹", "2/3", "›");

        assertThat(chosen).containsExactly("d");
        assertThat(telegram.sent()).hasSize(1);
    }

    @Test
    void pagesGoRoundAndAPageThatIsGoneBecomesTheLast() {
        start();
        ann.send("/shop").press("‹").expectEdit("Shop").expectButtons("e", "‹", "3/3", "›");

        items.remove("e");
        ann.press("3/3").expectEdit("Shop").expectButtons("c", "d", "‹", "2/2", "›");
        items.clear();
        ann.press("›").expectEdit("Shop").expectButtons();
    }

    @Test
    void aSecondTapBeforeTheRedrawDoesNothing() {
        var held = new CompletableFuture<Void>();
        telegram.intercept(call -> {
            if (call.is("editMessageText")) {
                held.join();
            }
            return null;
        });
        start();
        BotMessage basket = ann.send("/basket").nextReply();

        ann.press(basket, "Drop 0").press(basket, "Drop 0");
        held.complete(null);
        awaitAnswers(2);

        assertThat(items).containsExactly("b", "c", "d", "e");
        assertThat(telegram.calls("answerCallbackQuery")).allMatch(answer -> answer.param("text") == null);
    }

    @Test
    void aTapOnTheOldDrawingDoesNothingEvenAfterARestartButOneOnTheNewCounts() {
        start();
        BotMessage first = ann.send("/basket").nextReply();
        BotMessage second = ann.press(first, "Drop 0").nextEdit();
        kit.awaitIdle();
        kit.restart();

        ann.press(first, "Drop 0").press(first, "Drop 4").expectNotice(STALE);
        ann.press(second, "Drop 0").expectEdit("Basket [c, d, e]").press(second, "Drop 0");
        ann.press("Drop 0").expectEdit("Basket [d, e]");
        awaitAnswers(6);

        assertThat(items).containsExactly("d", "e");
    }

    @Test
    void anotherUsersTapCountsAndSoDoesAButtonThatAnEditHasBroughtBack() {
        start();
        Conversation member = ann.in(kit.newGroup());
        BotMessage basket = member.send("/basket").nextReply();

        member.press(basket, "Drop 0");
        kit.newUser().in(member.chatId()).press(basket, "Drop 0").expectEdit("Basket [c, d, e]");
        items.add("f");
        bot.messenger()
                .message(chatOf(member), Integer.toString(basket.id()))
                .edit(basket())
                .join();

        member.press("Drop 0").expectEdit("Basket [d, e, f]");
    }

    @Test
    void aButtonWhoseRedrawFailedCanBePressedAgain() {
        start();
        BotMessage basket = ann.send("/basket").nextReply();
        telegram.intercept(call -> call.is("editMessageText") ? Answer.error(403, "Forbidden: no rights") : null);
        ann.press(basket, "Drop 0");
        awaitAnswers(1);
        telegram.intercept(call -> null);

        ann.press(basket, "Drop 0").expectEdit("Basket [c, d, e]");
    }

    @ParameterizedTest
    @EnumSource
    void longButtonDataIsStoredOutlivesARestartAndExpires(PayloadType type) {
        String query = "я".repeat(1000);
        String longName = "n".repeat(60);
        plugin.onCommand(
                        "find",
                        context -> Reply.text("Found").row(Button.of("One", "echo", query), Button.of("Two", longName)))
                .on(Trigger.button("echo").arguments(ITEM), context -> context.get(ITEM))
                .on(Trigger.button(longName), context -> "Named");
        start(created -> created.setPayloadType(type));
        ann.send("/find").expectReply("Found");
        kit.restart();

        clock.advance(Duration.ofDays(29));
        ann.press("One").expectReply(query).press("Two").expectReply("Named");
        bot.messenger().send(chatOf(ann), Reply.text("Later").row(Button.of("Three", "echo", query + "!")));
        ann.expectReply("Later");

        clock.advance(Duration.ofDays(3));
        ann.press("One").expectNotice(STALE).press("Three").expectReply(query + "!");
        Waits.until(() -> storage.queues()
                        .backlogs("outbox-buttons:", clock.instant())
                        .get(0)
                        .later()
                == 1);
    }

    @Test
    void aMenuThatNoHandlerCouldRedrawFailsItsUpdate() {
        plugin.onCommand("typo", context -> Menu.of("shpo").showing("Shop"));
        start();

        ann.send("/typo").expectReplyContaining("Something went wrong");

        Waits.until(() -> !bot.failedUpdates("telegram", 1).join().isEmpty());
        assertThat(bot.failedUpdates("telegram", 1).join().toString()).contains("Menu 'shpo'");
    }
}
