package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.LanguageChanged;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LanguageTests extends TelegramFixture {

    private Bot bot;

    @BeforeEach
    void startTranslated() {
        plugin.on(
                        Trigger.command("greet").description("Greet").arguments(Argument.of("name", String.class)),
                        context -> context.translate("hello", context.argumentText()))
                .on(
                        Trigger.command("пока").description("Not for Telegram's menu"),
                        context -> context.translate("bye"));
        bot = start(
                options(telegramOptions()), configured -> configured.setTranslations(Translations.bundles("texts")));
    }

    private String ask(String language, String text) {
        int before = telegram.textsSentTo(1).size();
        telegram.push(
                "message",
                "{\"chat\":{\"id\":1},\"from\":{\"id\":1,\"language_code\":\"%s\"},\"text\":\"%s\"}"
                        .formatted(language, text));
        return telegram.awaitTexts(1, before + 1).get(before);
    }

    private List<String> menus() {
        return telegram.calls("setMyCommands").stream()
                .map(call -> call.param("language_code") + call.parameters().findValuesAsText("description"))
                .toList();
    }

    @Test
    void textsFollowTheRegionThenTheLanguageThenTheDefault() {
        assertThat(ask("pt-br", "/greet {0}'s")).isEqualTo("Oi, {0}'s");
        assertThat(ask("pt-PT", "/greet Ana")).isEqualTo("Olá, Ana");
        assertThat(ask("pt-BR", "/пока")).isEqualTo("Adeus");
        assertThat(ask("de", "/greet Jo")).isEqualTo("Hello, Jo");
        assertThat(ask("pt", "/greet")).isEqualTo("Falta name.\nUsage: /greet <name>");
        assertThat(bot.translator().translate("nonsense!", "no.such.key")).isEqualTo("no.such.key");
    }

    @Test
    void menuAndHelpComeFromTheDescriptionsAndFollowAChangeOfLanguage() {
        assertThat(ask("pt", "/help"))
                .isEqualTo("/greet <name> — Saudar\n/пока — Not for Telegram's menu\n/help — Show the commands");
        Waits.eventually(() ->
                assertThat(menus()).containsExactly("[Greet, Show the commands]", "pt[Saudar, Show the commands]"));
        var changed = new CompletableFuture<LanguageChanged>();
        bot.bus().on(Hooks.I18N_LANGUAGE_CHANGED, changed::complete);

        bot.setLanguage("pt");

        assertThat(changed).isCompletedWithValue(new LanguageChanged("pt", "en"));
        assertThat(List.of(ask("de", "/greet Jo"), ask("en", "/greet Jo"))).containsExactly("Olá, Jo", "Hello, Jo");
        Waits.eventually(
                () -> assertThat(menus()).endsWith("[Saudar, Show the commands]", "en[Greet, Show the commands]"));
        assertThatThrownBy(() -> bot.setLanguage("Portuguese")).hasMessageContaining("not a language");
    }

    @Test
    void aLanguageOfThreeLettersHasItsFileAndTheBaseFileHasPlurals() {
        assertThat(ask("fil", "/greet Jo")).isEqualTo("Kumusta, Jo. Ako'y bot");
        assertThat(ask("fil-PH", "/greet Jo")).isEqualTo("Kumusta, Jo. Ako'y bot");
        assertThat(Stream.of(1, 2).map(days -> bot.translator().translate("de", "days", days)))
                .containsExactly("1 day", "2 days");
    }

    @Test
    void aChosenLanguageHoldsAtOnceForBuiltInTextsAndOnOtherThreads() {
        Map<String, String> chosen = new ConcurrentHashMap<>();
        plugin.onCommand("speak", context -> {
                    chosen.put(context.sender().id(), context.argumentText());
                    return CompletableFuture.supplyAsync(() -> context.translate("hello", "Jo"));
                })
                .onCommand("fail", context -> {
                    throw new IllegalStateException("planned");
                });
        bot.close();
        bot = start(
                options(telegramOptions()),
                configured -> configured
                        .setTranslations(Translations.bundles("texts"))
                        .setLanguageResolver((user, chat) -> {
                            if ("broken".equals(chosen.get(user))) {
                                throw new IOException("planned");
                            }
                            return chosen.get(user);
                        }));

        assertThat(ask("pt", "/greet Jo")).isEqualTo("Olá, Jo");
        assertThat(ask("pt", "/speak fil")).startsWith("Kumusta");
        assertThat(ask("pt", "/fail")).isEqualTo("May mali.");
        assertThat(bot.translator().translateFor("1", "hello", "Jo")).startsWith("Kumusta");
        assertThat(bot.translator().translateFor("2", "hello", "Jo")).isEqualTo("Hello, Jo");
        assertThat(ask("pt", "/speak broken")).isEqualTo("Olá, Jo");
    }
}
