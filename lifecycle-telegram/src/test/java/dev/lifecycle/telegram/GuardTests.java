package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuardTests extends TelegramFixture {

    private void awaitBlocked(Bot bot, long count) {
        Waits.eventually(() -> assertThat(account(bot).inbox().outcomes()).containsEntry(Outcome.BLOCKED, count));
    }

    private void press(String data) {
        telegram.push("callback_query", """
                {"id":"%s","from":{"id":1},"data":"%1$s","message":{"message_id":1,"date":1,"chat":{"id":1,"type":"private"}}}""".formatted(data));
    }

    @Test
    void aUserOverTheLimitIsToldOnceAndNothingThatCannotBeRepeatedIsLost() {
        plugin.on(Trigger.payment(), context -> seen.add("paid"))
                .on(
                        Trigger.message().album(),
                        context -> seen.add("album of " + context.album().size()))
                .on(Trigger.button("buy"), context -> "bought");
        Bot bot = start(
                options(telegramOptions()).bus(bus),
                it -> it.addMiddleware(Middleware.rateLimit(2, Duration.ofHours(2))));

        IntStream.rangeClosed(1, 5).forEach(index -> telegram.say(1, "/echo " + index));
        telegram.say(2, "/echo other");
        telegram.push("message", message("\"successful_payment\":{}"));
        press("buy");
        awaitBlocked(bot, 4);

        assertThat(telegram.awaitTexts(2, 1)).containsExactly("other");
        assertThat(telegram.textsSentTo(1))
                .hasSize(3)
                .startsWith("1", "2")
                .last()
                .asString()
                .matches("Too many requests. Try again in (59|60) min.");
        assertThat(telegram.calls("answerCallbackQuery").get(0).param("text")).startsWith("Too many");
        assertThat(seen).containsExactly("paid");

        clock.advance(Duration.ofHours(1));
        IntStream.range(0, 3)
                .forEach(item -> telegram.push("message", sentAgo(0, "\"media_group_id\":\"a\",\"photo\":[]")));
        Waits.until(() -> seen.size() == 2);
        telegram.say(1, "/echo 6");
        awaitBlocked(bot, 5);
        assertThat(seen).endsWith("album of 3");
    }

    private static String sentAgo(int minutes, String fields) {
        return message(fields)
                .replace("\"date\":1,", "\"date\":" + (Instant.now().getEpochSecond() - minutes * 60L) + ",");
    }

    @Test
    void aBacklogCountsForTheTimesWhenItWasSent() {
        plugin.onMessage(context -> seen.add(context.text()));
        Stream.of(50, 40, 30, 30, 30, 20)
                .forEach(minutes -> telegram.push("message", sentAgo(minutes, "\"text\":\"" + minutes + "\"")));

        Bot bot = start(
                options(telegramOptions()), it -> it.addMiddleware(Middleware.rateLimit(2, Duration.ofMinutes(5))));

        Waits.eventually(() -> assertThat(seen).containsExactly("50", "40", "30", "30", "20"));
        awaitBlocked(bot, 1);
    }

    @Test
    void aSilentPolicyAnswersNeitherACommandNorAPress() {
        Policy staff = Policy.all(Policy.privateChat(), Policy.users(7).silently());
        plugin.on(Trigger.command("ban").require(staff), context -> "banned")
                .on(Trigger.button("ban").require(staff), context -> "banned");
        Bot bot = start();

        telegram.say(1, "/ban");
        press("ban");
        telegram.say(7, "/ban");

        awaitBlocked(bot, 2);
        assertThat(telegram.awaitTexts(7, 1)).containsExactly("banned");
        assertThat(telegram.textsSentTo(1)).isEmpty();
        assertThat(telegram.calls("answerCallbackQuery")).singleElement().matches(call -> call.param("text") == null);
    }

    private static Plugin commands(Map<String, Policy> policies) {
        Plugin commands = Plugin.named("commands");
        new TreeMap<>(policies)
                .forEach((name, policy) ->
                        commands.on(Trigger.command(name).description("Do it").require(policy), context -> null));
        return commands;
    }

    private List<String> menus(String method) {
        return telegram.calls(method).stream()
                .map(call -> call.parameters().at("/scope/type").asText()
                        + call.parameters().at("/scope/chat_id").asText() + " " + call.param("language_code")
                        + call.parameters().findValuesAsText("command"))
                .toList();
    }

    @Test
    void eachAudienceGetsTheCommandsThatItMayUse() {
        Plugin commands = commands(Map.of(
                "all", Policy.not(Policy.users(13)),
                "ban", Policy.all(Policy.chatAdmin(), Policy.botIsAdmin()),
                "pay", Policy.privateChat(),
                "rules", Policy.group(),
                "stats", Policy.any(Policy.users(7), Policy.chatAdmin()).silently(),
                "vip", context -> true));

        start(options(telegramOptions()), bot -> bot.addPlugins(commands));

        Waits.eventually(() -> assertThat(menus("setMyCommands"))
                .containsExactly(
                        "default [all, help]",
                        "all_private_chats [all, pay, help]",
                        "all_group_chats [all, rules, help]",
                        "all_chat_administrators [all, ban, rules, stats, help]",
                        "chat7 [all, pay, stats, help]"));
    }

    @Test
    void theNextVersionRemovesTheMenusThatItNoLongerHas() {
        Plugin before = commands(Map.of("greet", Policy.users(7), "pay", Policy.all()));
        Bot first = start(
                options(telegramOptions()),
                bot -> bot.addPlugins(before).setTranslations(Translations.bundles("texts")));
        Waits.eventually(() -> assertThat(menus("setMyCommands")).hasSize(3));
        first.close();

        Bot second = start(options(telegramOptions()), bot -> bot.addPlugins(commands(Map.of("pay", Policy.all()))));
        Waits.eventually(() -> assertThat(menus("deleteMyCommands")).containsExactly("chat7 []", "chat7 pt[]"));
        second.close();

        start();
        Waits.eventually(() -> assertThat(menus("deleteMyCommands")).contains("default []"));
    }

    @Test
    void aDeepLinksPayloadIsCheckedAndArrivesAsTheArgument() {
        Argument<Long> referrer = Argument.of("referrer", Long.class);
        plugin.on(
                Trigger.command("start").arguments(referrer),
                context -> context.get(TelegramAdapter.class)
                        .deepLinks()
                        .startInGroup("by-" + context.get(referrer))
                        .toString());
        var adapter = new TelegramAdapter(telegramOptions());
        start(options(adapter));

        telegram.say(1, "/start 42");

        assertThat(telegram.awaitTexts(1, 1)).containsExactly("https://t.me/test_bot?startgroup=by-42");
        assertThat(adapter.deepLinks().start("a".repeat(64)))
                .hasToString("https://t.me/test_bot?start=" + "a".repeat(64));
        assertThat(adapter.deepLinks().startApp("a".repeat(65))).asString().contains("?startapp=a");
        Stream.of("", "a b", "a&b=c", "я", "a".repeat(65))
                .forEach(bad ->
                        assertThatThrownBy(() -> adapter.deepLinks().start(bad)).hasMessageContaining("1 to 64"));
    }

    @Test
    void initDataMustBeSignedForThisBotAndFresh() {
        var adapter = new TelegramAdapter(telegramOptions());
        start(options(adapter).bus(bus));
        // The hash was computed apart from this code, with Python's hmac module.
        String genuine = "user=%7B%22id%22%3A5000000000%2C%22first_name%22%3A%22%D0%90%D0%BD%D1%8F%20"
                + "%2B%20Co%22%2C%22language_code%22%3A%22ru%22%7D"
                + "&start_param=a-1&auth_date=1700000000&signature=c2ln&hash="
                + "f305cce83ce9403aac3cc8eab0bc095f7833e43b9308630d94298c3604eab7db";
        Duration age = Duration.between(Instant.ofEpochSecond(1_700_000_000), clock.instant())
                .plusHours(1);

        InitData data = adapter.checkInitData(genuine, age);

        assertThat(data.user()).isEqualTo(new Sender("5000000000", "Аня + Co", "ru", false));
        assertThat(data.startParameter()).isEqualTo("a-1");
        Stream.of(
                        "",
                        genuine.replace("a-1", "a-2"),
                        genuine.substring(0, genuine.indexOf("&hash")),
                        genuine + "&start_param=b",
                        genuine + "&x=%",
                        genuine.replace("&start_param=a-1", "").replace("c2ln", "c2ln%0Astart_param%3Da-1"),
                        genuine + "&x=" + "a".repeat(20_000))
                .forEach(bad -> assertThatThrownBy(() -> adapter.checkInitData(bad, age))
                        .isInstanceOf(InitData.RejectedException.class));
        clock.advance(Duration.ofHours(2));
        assertThatThrownBy(() -> adapter.checkInitData(genuine, age)).hasMessageContaining("older than");
    }

    @Test
    void aRestartGivesNobodyANewAllowance() {
        Supplier<Plugin> studio = () -> Plugin.named("studio")
                .use(Middleware.rateLimit(3, Duration.ofHours(3)))
                .on(Trigger.command("draw").use(Middleware.rateLimit(1, Duration.ofHours(1))), context -> "drawn")
                .on(Trigger.command("sing").use(Middleware.rateLimit(1, Duration.ofHours(1))), context -> "sung");
        Bot first = start(options(telegramOptions()).bus(bus), it -> it.addPlugins(studio.get()));
        telegram.say(1, "/draw");
        telegram.awaitTexts(1, 1);
        first.close();
        Bot second = start(options(telegramOptions()).bus(bus), it -> it.addPlugins(studio.get()));

        telegram.say(1, "/draw");
        telegram.say(1, "/sing");
        assertThat(telegram.awaitTexts(1, 3))
                .satisfiesExactly(
                        text -> assertThat(text).isEqualTo("drawn"),
                        text -> assertThat(text).matches("Too many requests. Try again in (59|60) min."),
                        text -> assertThat(text).isEqualTo("sung"));
        second.close();
        clock.advance(Duration.ofMinutes(61));
        start(options(telegramOptions()).bus(bus), it -> it.addPlugins(studio.get()));

        // The plugin's limit has counted all three, and has refilled by one.
        telegram.say(1, "/draw");
        telegram.say(1, "/sing");
        assertThat(telegram.awaitTexts(1, 5).subList(3, 5))
                .satisfiesExactly(
                        text -> assertThat(text).isEqualTo("drawn"),
                        text -> assertThat(text).startsWith("Too many"));
    }
}
