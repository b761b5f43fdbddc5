package dev.lifecycle.bot.message;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ReplyRulesTests {

    private static final Button BUTTON = Button.of("Go", "go");
    private static final Media PHOTO = Media.photo("id");
    private static final Reply TEXT = Reply.text("Text");

    private static void assertRefused(String words, Supplier<?> building) {
        assertThatThrownBy(building::get)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    @Test
    void whatWouldBeDroppedIsRefused() {
        Reply full = TEXT.rows(Collections.nCopies(300, BUTTON), 12);

        assertRefused("300 buttons, not 301", () -> full.row(BUTTON));
        assertRefused("12 buttons, not 15", () -> TEXT.rows(Collections.nCopies(15, BUTTON), 15));
        assertRefused("12 buttons, not 13", () -> TEXT.keyRow("abcdefghijklm".split("")));
        assertRefused("needs a label", () -> Button.of("", "go"));
        assertRefused("needs a label", () -> ReplyKey.of(""));
    }

    @Test
    void linksThatNoChatCouldOpenAreRefused() {
        URI local = URI.create("http://localhost:8080/");

        assertRefused("localhost", () -> Button.link("Site", local));
        assertRefused("localhost", () -> TEXT.withLinkPreview(local));
        assertRefused("https://", () -> Button.webApp("App", URI.create("http://example.org/")));
        assertRefused("https://", () -> ReplyKey.webApp("App", URI.create("http://example.org/")));
    }

    @Test
    void partsThatDoNotGoTogetherAreRefusedInEitherOrder() {
        assertRefused("only one of these", () -> TEXT.row(BUTTON).keyRow("Yes"));
        assertRefused("only one of these", () -> TEXT.removeKeys().row(BUTTON));
        assertRefused("only one of these", () -> TEXT.keyRow("Yes").forceReply());
        assertRefused("only one of these", () -> TEXT.forceReply().keyRow("Yes"));
        assertRefused("10 files, not 11", () -> TEXT.with(Collections.nCopies(11, PHOTO)));
        assertRefused("[PHOTO, DOCUMENT]", () -> TEXT.with(List.of(PHOTO, Media.document("a", new byte[1]))));
        assertRefused(
                "Give it a text",
                () -> Reply.text("").with(List.of(PHOTO, PHOTO)).row(BUTTON));
        assertRefused("Give it a text", () -> Reply.text("").row(BUTTON).with(List.of(PHOTO, PHOTO)));
    }
}
