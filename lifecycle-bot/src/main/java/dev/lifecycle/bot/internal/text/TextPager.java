package dev.lifecycle.bot.internal.text;

import dev.lifecycle.bot.message.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a growing text into messages. It keeps little more than the message that is being written, so its work grows in
 * step with the text. Not thread-safe.
 */
public final class TextPager {

    private final Text.Limits limits;

    /** Markdown must be parsed to be measured, so that is done only each time this many characters have come. */
    private final int measureEvery;

    /** How much of a long paragraph is held back for its markup to close. */
    private final int heldBack;

    private final MarkdownTail tail = new MarkdownTail();

    /** What can no longer change. The tail follows it. */
    private TextBuffer settled = new TextBuffer();

    private int unmeasured;

    public TextPager(Text.Limits limits) {
        this.limits = limits;
        this.measureEvery = Math.min(512, limits.length() / 8);
        this.heldBack = Math.max(16, Math.min(1024, limits.length() / 4));
    }

    /** Adds to the text, and gives the messages that are full now. */
    public List<Text> add(Text more) {
        String markdown = more.markdownSource();
        if (markdown == null) {
            // The parser drops white space at a document's end, but here it stands between two texts.
            String gap = tail.trailingSpace();
            endMarkdown();
            settled.append(gap);
            settled.append(more);
        } else {
            tail.append(markdown);
        }
        unmeasured += (markdown == null ? more.toString() : markdown).length();
        if (unmeasured < measureEvery && settled.length() <= limits.length()) {
            return List.of();
        }
        unmeasured = 0;
        return tail.length() == 0 ? takeFullPages() : takeMarkdownPages();
    }

    /** The message that is being written, as it should show now. */
    public Text preview() {
        return after(settled, tail.preview()).split(limits).get(0);
    }

    /** Ends the text, and gives its remaining messages, of which there is at least one. */
    public List<Text> finish() {
        endMarkdown();
        List<Text> pages = new ArrayList<>(takeFullPages());
        pages.add(takeSettled());
        return pages;
    }

    /** As {@link #finish}, for a text that was cut short: its half-written markup stays as the preview has shown it. */
    public List<Text> finishAsShown() {
        if (tail.length() > 0) {
            settled.resume(tail.preview());
            tail.takeAll();
        }
        return finish();
    }

    private void endMarkdown() {
        if (tail.length() > 0) {
            settled.resume(tail.takeAll());
        }
    }

    private List<Text> takeMarkdownPages() {
        long mostSource = 4L * limits.length() + 4L * heldBack;
        if (tail.length() <= mostSource && fits()) {
            return List.of();
        }
        settled.resume(tail.takeFinishedBlocks());
        settled.resume(tail.takeAllBut(heldBack));
        if (tail.length() > 2 * mostSource) {
            // It has no place for a cut, as in an endless row of empty list items.
            endMarkdown();
        }
        List<Text> pages = new ArrayList<>(takeFullPages());
        if (!fits() && !settled.toText().toString().isBlank()) {
            pages.add(takeSettled());
        }
        return pages;
    }

    private boolean fits() {
        return after(settled, tail.read()).split(limits).size() == 1;
    }

    private static Text after(TextBuffer first, Text rest) {
        return new TextBuffer().append(first.toText()).resume(rest).toText();
    }

    private List<Text> takeFullPages() {
        List<Text> parts = settled.toText().split(limits);
        settled = new TextBuffer().append(parts.get(parts.size() - 1));
        return parts.subList(0, parts.size() - 1);
    }

    private Text takeSettled() {
        Text page = settled.toText();
        settled = new TextBuffer();
        return page;
    }
}
