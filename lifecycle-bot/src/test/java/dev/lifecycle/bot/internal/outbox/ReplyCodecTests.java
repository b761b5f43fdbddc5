package dev.lifecycle.bot.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.bot.message.Text;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplyCodecTests {

    private static final URI URL = URI.create("https://example.org/я?a=b");
    private static final String[] PIECES = {"a", "я", "😀", "\"", "\\", "\n", "\0", "*", " "};

    private final Random random = new Random(15);

    @Test
    void whateverAReplyHoldsIsReadAsItWasWritten() throws Exception {
        for (int round = 0; round < 2000; round++) {
            Reply reply = anyReply();
            var writer = new EntryFormat.Writer();
            ReplyCodec.write(reply, writer.json, writer);

            var reader = new EntryFormat.Reader(writer.toBytes());

            // Field by field, so that a new field of Reply is compared too.
            assertThat(ReplyCodec.read(reader.json, reader))
                    .usingRecursiveComparison()
                    .withEqualsForType(Text::equals, Text.class)
                    .isEqualTo(reply);
        }
    }

    private Reply anyReply() {
        Reply reply = Reply.of(Text.of("x" + word()).bold(word()).link(word(), URL))
                .with(Stream.generate(this::anyFile).limit(random.nextInt(4)).toList());
        reply = switch (random.nextInt(6)) {
            case 0 ->
                reply.rows(
                        Stream.generate(this::anyButton)
                                .limit(random.nextInt(9))
                                .toList(),
                        3);
            case 1 -> reply.keyRow(word(), word()).keyRow(ReplyKey.contact(word()), ReplyKey.webApp(word(), URL));
            case 2 -> reply.keyRow(ReplyKey.location(word())).oneTimeKeys();
            case 3 -> reply.removeKeys();
            case 4 -> reply.forceReply();
            default -> reply;
        };
        List<UnaryOperator<Reply>> options = List.of(
                Reply::replacing,
                Reply::silent,
                Reply::quoting,
                Reply::withoutLinkPreview,
                each -> each.quoting(word()),
                each -> each.withLinkPreview(URL),
                each -> each.deleteAfter(Duration.ofMillis(1000 + random.nextInt(1 << 30))));
        for (var option : options) {
            reply = random.nextInt(3) == 0 ? option.apply(reply) : reply;
        }
        return reply;
    }

    private Button anyButton() {
        return random.nextBoolean()
                ? new Button.Link(word(), URL, random.nextBoolean())
                : new Button.Action(word(), new ButtonPayload(word(), List.of(word(), ""), random.nextInt(99), word()));
    }

    private Media anyFile() {
        return new Media(
                random.nextBoolean() ? Media.Kind.PHOTO : Media.Kind.VIDEO,
                random.nextBoolean()
                        ? new Media.Remote(word())
                        : new Media.Bytes(word(), new byte[] {(byte) random.nextInt()}));
    }

    private String word() {
        return random.ints(1 + random.nextInt(4), 0, PIECES.length)
                .mapToObj(at -> PIECES[at])
                .collect(Collectors.joining());
    }
}
