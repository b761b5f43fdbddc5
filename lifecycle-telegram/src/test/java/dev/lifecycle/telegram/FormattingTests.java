package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.testing.Waits;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.telegram.telegrambots.meta.api.methods.send.SendMediaGroup;
import org.telegram.telegrambots.meta.api.objects.MessageEntity;
import org.telegram.telegrambots.meta.api.objects.media.InputMediaPhoto;

class FormattingTests extends TelegramFixture {

    private static Text links(int count, int pathLength) {
        Text text = Text.of("");
        for (int index = 0; index < count; index++) {
            text = text.link("n" + index, URI.create("https://example.org/" + "a".repeat(pathLength) + index))
                    .plain(" ");
        }
        return text;
    }

    private List<List<String>> urlsByMessage() {
        return telegram.sent().stream()
                .map(call -> call.parameters().findValuesAsText("url"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"150, 1, 2", "60, 400, 4"})
    void tooManyOrTooLongLinksGoOnInFurtherMessages(int count, int pathLength, int messages) {
        Text text = links(count, pathLength);
        plugin.onCommand("links", context -> text);
        start();

        telegram.say(1, "/links");

        assertThat(String.join("", telegram.awaitTexts(1, messages))).isEqualTo(text.toString());
        assertThat(urlsByMessage())
                .allMatch(urls -> urls.size() <= 100 && String.join("", urls).length() < 9000);
        assertThat(urlsByMessage().stream().flatMap(List::stream))
                .containsExactlyElementsOf(
                        text.spans().stream().map(Text.Span::detail).toList());
    }

    @Test
    void theFakeRefusesAnAlbumWhoseCaptionHasTooManyBytesOfLinks() {
        var link = MessageEntity.builder()
                .type("text_link")
                .offset(0)
                .length(1)
                .url("https://example.org/" + "a".repeat(200))
                .build();
        var captioned = new InputMediaPhoto("first");
        captioned.setCaption("x");
        captioned.setCaptionEntities(Collections.nCopies(50, link));
        var adapter = new TelegramAdapter(telegramOptions());
        start(options(adapter));

        assertThatThrownBy(() -> adapter.api()
                        .execute(new SendMediaGroup("1", List.of(captioned, new InputMediaPhoto("second")))))
                .hasMessageContaining("ENTITIES_TOO_LONG");
    }

    @Test
    void aShortCaptionWithTooManyLinksFollowsItsPhoto() {
        plugin.onCommand("photo", context -> Reply.of(links(120, 1)).with(Media.photo("id")));
        start();

        telegram.say(1, "/photo");

        Waits.eventually(() -> assertThat(urlsByMessage()).map(List::size).containsExactly(0, 100, 20));
    }

    @Test
    void aMarkdownStreamIsFormattedInTheDraftAndInEachMessage() {
        try (var pieces = new SubmissionPublisher<Text>()) {
            plugin.onCommand("write", context -> pieces);
            start(options(new TelegramOptions(clientOf(telegram).rateLimit(true))));
            telegram.say(1, "/write");
            Waits.until(pieces::hasSubscribers);

            pieces.submit(Text.markdown("Use **th"));
            Waits.eventually(() -> assertThat(telegram.calls("sendMessageDraft"))
                    .map(call -> call.param("text") + call.param("entities"))
                    .contains("Use th[{\"type\":\"bold\",\"offset\":4,\"length\":2}]"));
            pieces.submit(Text.markdown("is**:\n``"));
            pieces.submit(Text.markdown("`java\n"));
            IntStream.range(0, 500).forEach(line -> pieces.submit(Text.markdown("a *= " + line + ";\n")));
        }

        List<String> texts = telegram.awaitTexts(1, 2);
        assertThat(texts.get(0)).startsWith("Use this:\na *= 0;");
        assertThat(String.join("", texts).lines()).hasSize(501).endsWith("a *= 499;");
        assertThat(telegram.sent())
                .map(call -> call.parameters().findValuesAsText("type") + " "
                        + call.parameters().findValuesAsText("language"))
                .containsExactly("[bold, pre] [java]", "[pre] [java]");
    }
}
