package dev.lifecycle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.RateLimit;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClubExampleTests extends BotApplicationFixture {

    @RateLimit(value = 1, per = "${period:1h}")
    static class SharedAllowance {

        @OnCommand
        String one() {
            return "one";
        }

        @OnCommand
        String two() {
            return "two";
        }
    }

    @Test
    void markdownIsSentAsFormatting() {
        run(Tutor.class);

        assertThat(ask("/rules")).isEqualTo("Welcome, User 1!\nPlease read the rules.");
        assertThat(ask("/explain this")).isEqualTo("Use git rebase for this");
        assertThat(telegram.sent().get(1).parameters().findValuesAsText("type")).containsExactly("bold", "code");
    }

    @Test
    void guardsHold() {
        var context = run(application(Club.class, SharedAllowance.class), "club.owners=7");

        telegram.say(1, "/takings");
        assertThat(ask("/invite")).isEqualTo("https://t.me/test_bot?start=1");
        assertThat(ask("/start 1")).isEqualTo("Invited by 1");
        assertThat(Stream.of("/draw a", "/draw b", "/draw c", "/draw d", "/one", "/two")
                        .map(this::ask))
                .map(text -> text.split("\\.")[0])
                .containsExactly(
                        "Drawing a", "Drawing b", "Drawing c", "Too many requests", "one", "Too many requests");
        assertThatThrownBy(() -> context.getBean(Club.class).visitor("hash=0")).hasMessageContaining("not signed");
    }

    @Test
    void aRateLimitThatCannotWorkStopsTheStart() {
        assertThatThrownBy(() -> run(application(SharedAllowance.class), "period=0s"))
                .hasMessageContainingAll("@RateLimit", "SharedAllowance");
    }

    @Test
    void theChosenLanguageHoldsAfterARestart() {
        try (var first = run(application(Languages.class), "spring.messages.basename=club-texts")) {
            assertThat(ask("/language en")).isEqualTo("Your trial ends in 1 day.");
            assertThat(ask("/language fr")).isEqualTo("L'essai se termine dans 1 jour.");
        }

        var second = run(application(Languages.class), "spring.messages.basename=club-texts");

        assertThat(ask("/language")).startsWith("Il manque l'argument choice.");
        assertThat(second.getBean(Translator.class).translateFor("1", "trial", 3))
                .endsWith("3 jours.");
    }
}
