package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTests extends BotFixture {

    enum Size {
        SMALL,
        EXTRA_LARGE
    }

    private void declare(String name, Argument<?>... arguments) {
        plugin.on(
                Trigger.command(name).arguments(arguments),
                context -> Stream.of(arguments)
                        .map(each -> String.valueOf(context.get(each)))
                        .collect(Collectors.joining("|")));
    }

    @Test
    void commandsMatchAsPeopleTypeThem() {
        plugin.on(Trigger.command("Go").aliases("иди"), context -> "[" + context.argumentText() + "]")
                .onUpdate("message", context -> "no command");
        create(options()).addPlugins(plugin).setPrefixes("/", "!!", "!").start();

        Stream.of("/go a  b", "/GO a  b", "!go a  b", "!!go\na  b", " /go\u00a0a  b", "/go@THIS_bot\ta  b", "/ИДИ a  b")
                .forEach(text -> assertThat(platform.ask("1", text)).as(text).isEqualTo("[a  b]"));
        Stream.of("/go@other_bot a", "/go@ a", "/gone", "go", "/", "/ go", "say /go", "")
                .forEach(text -> assertThat(platform.ask("1", text)).as(text).isEqualTo("no command"));
    }

    @Test
    void anEditedMessageRunsNoCommand() {
        Bot bot = start();

        platform.deliver(List.of(Event.of("edited_message", "1", "1", "/echo again")));

        awaitOutcome(bot, Outcome.UNHANDLED, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/start", "two words", "go@bot", "ECHO"})
    void aDuplicateOrUnmatchableNameIsRefused(String name) {
        assertThatThrownBy(() -> start(Plugin.named("other").onCommand(name, context -> null)))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("'" + name + "'", "other");
    }

    @Test
    void argumentsAreBoundByType() {
        declare("order", Argument.of("count", int.class), Argument.of("item", String.class));
        declare("pair", Argument.of("first", String.class), Argument.of("size", Size.class));
        declare(
                "mix",
                Argument.of("on", boolean.class),
                Argument.of("in", Duration.class),
                Argument.of("sum", BigDecimal.class));
        declare("maybe", Argument.optional("count", long.class), Argument.optional("note", String.class));
        start();

        Map.of(
                        "/order 2 green  \"tea\"\nplease", "2|green  \"tea\"\nplease",
                        "/order −3 x", "-3|x",
                        "/pair “two words” extra-LARGE", "two words|EXTRA_LARGE",
                        "/pair 'it's fine' small", "it's fine|SMALL",
                        "/pair \"open small", "\"open|SMALL",
                        "/mix Yes 1h30m -.5", "true|PT1H30M|-0.5",
                        "/maybe", "Optional.empty|Optional.empty",
                        "/maybe tea", "Optional.empty|Optional[tea]",
                        "/maybe 4 tea", "Optional[4]|Optional[tea]")
                .forEach((text, bound) ->
                        assertThat(platform.ask("1", text)).as(text).isEqualTo(bound));
    }

    @Test
    void valuesAreReadAsKeyboardsTypeThemWhateverTheirType() {
        declare(
                "all",
                Argument.of("a", int.class),
                Argument.of("b", BigInteger.class),
                Argument.of("c", double.class),
                Argument.of("d", BigDecimal.class),
                Argument.of("e", Duration.class),
                Argument.of("f", String.class));
        declare("sum", Argument.of("sum", BigDecimal.class));
        declare("remind", Argument.of("in", Duration.class), Argument.of("what", String.class));
        declare("between", Argument.of("from", Duration.class), Argument.of("to", Duration.class));
        start();

        Stream.of("۱۲", "١٢", "१२", "１２", "\u200f12\u200e")
                .forEach(twelve -> assertThat(platform.ask("1", "/all X X X X Xm X".replace("X", twelve)))
                        .isEqualTo("12|12|12.0|12|PT12M|" + twelve));
        Map.of("۱\u066b۵", "1.5", "1,5", "1.5", "－１．５", "-1.5", "1,500", "sum must be", "5²", "sum must be")
                .forEach((typed, read) ->
                        assertThat(platform.ask("1", "/sum " + typed)).startsWith(read));
        Map.of(
                        "/remind 1h 30m tea", "PT1H30M|tea",
                        "/remind 10 min tea", "PT10M|tea",
                        "/remind 1 Hour\u00a030 minutes 2 eggs", "PT1H30M|2 eggs",
                        "/remind 1,5h tea", "PT1H30M|tea",
                        "/remind 5m 2h parking ends", "PT5M|2h parking ends",
                        "/remind \"1h\" 30m run", "PT1H|30m run",
                        "/remind 1h 30m", "what is missing.\nUsage: /remind <in> <what>",
                        "/between 1h 30m", "PT1H|PT30M",
                        "/between 2 h 10 min 5 s", "PT2H|PT10M5S")
                .forEach((text, bound) ->
                        assertThat(platform.ask("1", text)).as(text).isEqualTo(bound));
    }

    @Test
    void aWrongArgumentGetsAUsageThatNamesIt() {
        declare("order", Argument.of("count", int.class), Argument.optional("size", Size.class));
        declare("pay", Argument.of("sum", double.class), Argument.of("in", Duration.class));
        Bot bot = start();

        assertThat(platform.ask("1", "/order two"))
                .isEqualTo("count must be a whole number.\nUsage: /order <count> [size]");
        Map.of(
                        "/order", "count is missing",
                        "/order 99999999999", "count must be",
                        "/order 1 huge", "size must be one of small, extra_large",
                        "/order 1 small x", "Too many",
                        "/pay NaN 1m", "sum must be",
                        "/pay 1e999999999 1m", "sum must be",
                        "/pay 1 10", "in must be",
                        "/pay 1 999999999999999999w", "in must be")
                .forEach((text, problem) ->
                        assertThat(platform.ask("1", text)).as(text).startsWith(problem));
        awaitOutcome(bot, Outcome.HANDLED, 9);
    }

    @Test
    void noTextMakesRoutingOrBindingThrow() {
        declare(
                "a",
                Argument.optional("n", double.class),
                Argument.of("word", String.class),
                Argument.optional("in", Duration.class));
        Bot bot = start();
        String[] pieces = {
            "/a",
            "/a ",
            " ",
            "\n",
            "\u00a0",
            "\"",
            "“",
            "'",
            "@",
            "this_bot",
            "1",
            "-",
            ".",
            "m",
            "P",
            "\ud83d",
            "İ",
            "\0"
        };
        var random = new Random(7);

        platform.deliver(IntStream.range(0, 3000)
                .mapToObj(i -> Event.message(
                        "" + i % 50,
                        (i % 2 == 0 ? "/a " : "")
                                + random.ints(random.nextInt(9), 0, pieces.length)
                                        .mapToObj(at -> pieces[at])
                                        .collect(Collectors.joining())))
                .toList());

        Waits.until(() -> inbox(bot).outcomes().values().stream()
                        .mapToLong(Long::longValue)
                        .sum()
                == 3000);
        assertThat(inbox(bot).outcomes()).containsEntry(Outcome.FAILED, 0L);
    }

    @Test
    void middlewareRunsByOrderThenNameThenPluginThenCommand() {
        Function<String, Middleware> noting = name -> (context, next) -> {
            seen.add(name);
            next.proceed().thenRun(() -> seen.add("after " + name));
        };
        plugin.use(noting.apply("plugin")).on(Trigger.command("go").use(noting.apply("command")), context -> "ok");
        Bot bot = create(options())
                .addPlugins(plugin)
                .addMiddleware(
                        Middleware.named("b", 0, noting.apply("b")),
                        Middleware.named("a", 0, noting.apply("a")),
                        Middleware.named("z", -1, noting.apply("z")));
        bot.start();

        platform.say("1", "/go");
        awaitOutcome(bot, Outcome.HANDLED, 1);

        assertThat(seen)
                .containsExactly(
                        "z",
                        "a",
                        "b",
                        "plugin",
                        "command",
                        "after command",
                        "after plugin",
                        "after b",
                        "after a",
                        "after z");
    }
}
