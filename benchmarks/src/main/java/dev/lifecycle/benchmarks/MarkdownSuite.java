package dev.lifecycle.benchmarks;

import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.harness.Samples;
import dev.lifecycle.benchmarks.harness.Table;
import dev.lifecycle.bot.internal.text.TextPager;
import dev.lifecycle.bot.message.Text;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures what a draft does for a Markdown stream, at lengths a factor of ten apart. */
final class MarkdownSuite {

    private static final Text.Limits TELEGRAM = new Text.Limits(4096, 100, 8500);
    private static final int PIECE = 4;
    private static final int PIECES_BETWEEN_PREVIEWS = 25;
    private static final List<Integer> LENGTHS = List.of(10_000, 100_000, 1_000_000);
    private static final String SENTENCE =
            "Some **bold** words, a [link](https://example.org/a) and `code` stand among plain ones. ";

    private enum Shape {
        PARAGRAPHS("Paragraphs", "", SENTENCE.repeat(4) + "\n\n"),
        ONE_PARAGRAPH("One paragraph", "", SENTENCE),
        LIST("One nested list", "- top\n", "  - " + SENTENCE + "\n"),
        CODE("One code block", "```java\n", "    total += price * count; // a line of code\n");

        final String label;
        final String head;
        final String repeated;

        Shape(String label, String head, String repeated) {
            this.label = label;
            this.head = head;
            this.repeated = repeated;
        }

        String document(int length) {
            return (head + repeated.repeat(length / repeated.length() + 1)).substring(0, length);
        }
    }

    private MarkdownSuite() {}

    static void run(Options options) {
        var table = new Table(
                "Markdown streams",
                ("Pieces of %d characters, a preview after every %d, and Telegram's limits. CPU of the thread in ns for"
                                + " each character: median and range of %d rounds, after one to warm up.")
                        .formatted(PIECE, PIECES_BETWEEN_PREVIEWS, options.rounds()),
                Stream.concat(
                                Stream.of("Document"),
                                LENGTHS.stream().map(length -> Samples.format(length) + " characters"))
                        .toArray(String[]::new));
        Stream.of(Shape.values()).forEach(shape -> nanosPerCharacter(shape.document(300_000)));
        for (Shape shape : Shape.values()) {
            List<String> cells = new ArrayList<>(List.of(shape.label));
            for (int length : LENGTHS) {
                List<String> rounds = Collections.nCopies(options.rounds(), shape.document(length));
                cells.add(Samples.of(rounds, MarkdownSuite::nanosPerCharacter).toString());
            }
            table.row(cells.toArray(String[]::new));
        }
        table.print();
    }

    private static double nanosPerCharacter(String document) {
        long started = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        var pager = new TextPager(TELEGRAM);
        List<Text> messages = new ArrayList<>();
        for (int start = 0; start < document.length(); start += PIECE) {
            messages.addAll(pager.add(Text.markdown(document.substring(start, start + PIECE))));
            if (start % (PIECE * PIECES_BETWEEN_PREVIEWS) == 0
                    && pager.preview().toString().length() > TELEGRAM.length()) {
                throw new IllegalStateException("A preview is too long");
            }
        }
        messages.addAll(pager.finish());
        long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - started;
        if (!messages.stream()
                .map(Text::toString)
                .collect(Collectors.joining())
                .equals(Text.markdown(document).toString())) {
            throw new IllegalStateException("The messages do not add up to the document");
        }
        return (double) nanos / document.length();
    }
}
