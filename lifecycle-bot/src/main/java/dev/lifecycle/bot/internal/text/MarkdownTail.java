package dev.lifecycle.bot.internal.text;

import static dev.lifecycle.bot.internal.text.MarkdownReader.endOf;
import static dev.lifecycle.bot.internal.text.MarkdownReader.startOf;

import dev.lifecycle.bot.message.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SourceSpan;

/**
 * The end of a Markdown document that is still being written. Its beginning can be taken off, so that the same characters
 * are not parsed over and over. Not thread-safe.
 *
 * <p>What is taken off is replaced by a few characters that open the same quotes, lists and code block again and end with
 * {@link #CUT}. The rest then parses as it would have, and what shows up to that mark is left out.
 */
final class MarkdownTail {

    /** Punctuation, so that emphasis can open right behind it. */
    private static final String CUT = "§";

    private static final Pattern OPENER =
            Pattern.compile("(?<!\\\\)`+|(?<![\\p{L}\\p{N}\\\\*_~])(\\*{1,3}|_{1,3}|~~)(?=[^\\s*_~])");

    private static final Pattern UNFINISHED_LINK = Pattern.compile("!?\\[([^\\[\\]]*+)]\\([^)\\s]*+$");
    private static final Pattern HALF_ENTITY = Pattern.compile("&#?\\w*+$");
    private static final Pattern BARE_MARKER = Pattern.compile("\\n[ >]*+[-=#]++$");

    private final StringBuilder source = new StringBuilder();
    private boolean isCut;

    void append(String more) {
        source.append(more);
    }

    int length() {
        return source.length();
    }

    String trailingSpace() {
        int start = source.length();
        while (start > 0 && Character.isWhitespace(source.charAt(start - 1))) {
            start--;
        }
        return source.substring(start);
    }

    /** All of it, if the document ends here. */
    Text read() {
        return read(source.toString());
    }

    private Text read(String markdown) {
        Text text = MarkdownReader.read(markdown);
        String plain = text.toString();
        return isCut
                ? new TextBuffer()
                        .append(plain, text.spans(), plain.indexOf(CUT) + 1, plain.length())
                        .toText()
                : text;
    }

    /** As {@link #read()}, and the tail is empty afterwards. */
    Text takeAll() {
        Text all = read();
        source.setLength(0);
        isCut = false;
        return all;
    }

    /** All of it as it is likely to turn out: open styles are closed, and a half-written marker or URL does not show. */
    Text preview() {
        int end = source.length();
        while (end > 0 && "*_~`\\ \t\r\n".indexOf(source.charAt(end - 1)) >= 0) {
            end--;
        }
        String written = BARE_MARKER.matcher(source.substring(0, end)).replaceFirst("");
        List<Node> leaves = leavesOf(written);
        Node last = leaves.isEmpty() ? null : leaves.get(leaves.size() - 1);
        if (!(last instanceof Paragraph || last instanceof Heading)) {
            return read(written);
        }
        String closers = closersFor(last, written);
        return read((closers.contains("`")
                        ? written
                        : UNFINISHED_LINK.matcher(written).replaceFirst("$1"))
                + closers);
    }

    /** The parser leaves a delimiter that has no partner in the text. */
    private static String closersFor(Node block, String markdown) {
        var closers = new StringBuilder();
        for (Node node = block.getFirstChild(); node != null; node = node.getNext()) {
            if (node instanceof org.commonmark.node.Text
                    && !node.getSourceSpans().isEmpty()) {
                Matcher opener = OPENER.matcher(markdown)
                        .region(startOf(node), endOf(node))
                        .useTransparentBounds(true);
                while (opener.find()) {
                    closers.append(opener.group());
                    if (opener.group().startsWith("`")) {
                        return closers.reverse().toString();
                    }
                }
            }
        }
        return closers.reverse().toString();
    }

    /** Takes off the blocks before the last, which nothing that follows can change. */
    Text takeFinishedBlocks() {
        List<Node> leaves = leavesOf(source.toString());
        if (leaves.size() < 2) {
            return Text.of("");
        }
        Node finished = leaves.get(leaves.size() - 2);
        return take(endOf(finished), containersOf(finished, true) + "# ");
    }

    /** Takes off the last block but for about that many characters. Markup that is open for longer stays as written. */
    Text takeAllBut(int kept) {
        List<Node> leaves = leavesOf(source.toString());
        Node last = leaves.isEmpty() ? null : leaves.get(leaves.size() - 1);
        if (last != null && MarkdownReader.isCode(last)) {
            return takeCode(last, kept);
        }
        int wanted = source.length() - kept;
        for (Node node = last == null ? null : last.getFirstChild(); node != null; node = node.getNext()) {
            if (!node.getSourceSpans().isEmpty() && endOf(node) > wanted) {
                return takeText(node.getParent(), cutNear(wanted, node, kept));
            }
        }
        return Text.of("");
    }

    /** Markup is cut before, as its closing delimiter may be half-written, or behind if it is too long to keep. */
    private int cutNear(int wanted, Node inline, int kept) {
        int start = startOf(inline);
        if (wanted - start < kept) {
            return start;
        }
        if (!(inline instanceof org.commonmark.node.Text)) {
            return endOf(inline);
        }
        int cut = cutBetween(wanted - kept, wanted);
        Matcher entity = HALF_ENTITY.matcher(source).region(wanted - kept, cut);
        return entity.find() ? entity.start() : cut;
    }

    /** The parser drops white space at the end of a block, so that goes with the rest. */
    private Text takeText(Node block, int cut) {
        int start = startOf(block.getFirstChild().getSourceSpans().isEmpty() ? block : block.getFirstChild());
        int end = cut;
        while (end > start && isBetweenWords(block, end - 1)) {
            end--;
        }
        return end <= start
                ? Text.of("")
                : take(end, containersOf(block, true) + (block instanceof Heading ? "# " : ""));
    }

    /** Whether the character is white space, a backslash that may escape the next, or the marker of an outer block. */
    private boolean isBetweenWords(Node block, int index) {
        return Character.isWhitespace(source.charAt(index))
                || source.charAt(index) == '\\'
                || block.getSourceSpans().stream()
                        .noneMatch(line -> line.getInputIndex() <= index && index < endOf(line));
    }

    private Text takeCode(Node code, int kept) {
        List<SourceSpan> lines = code.getSourceSpans();
        int opening = code instanceof FencedCodeBlock ? 1 : 0;
        SourceSpan last = lines.get(lines.size() - 1);
        int cut;
        if (lines.size() > opening && last.getLength() > 2 * kept) {
            cut = cutBetween(last.getInputIndex() + kept / 2, endOf(last) - kept);
        } else if (lines.size() > opening + 1) {
            cut = endOf(lines.get(lines.size() - 2));
        } else {
            return Text.of("");
        }
        if (code instanceof FencedCodeBlock fenced) {
            String indent = " ".repeat(fenced.getFenceIndent());
            String fence = fenced.getFenceCharacter().repeat(fenced.getOpeningFenceLength())
                    + MarkdownReader.languageOf(fenced);
            return take(cut, containersOf(code, true) + indent + fence + "\n" + containersOf(code, false) + indent);
        }
        return take(cut, containersOf(code, true) + "    ");
    }

    /** A place up to the end where a message could be cut too: after a word, or else between two characters. */
    private int cutBetween(int start, int end) {
        String stretch = source.substring(start, Math.min(source.length(), end + 2));
        return start + Text.of(stretch).split(end - start).get(0).toString().length();
    }

    private Text take(int cut, String reopening) {
        Text taken = read(source.substring(0, cut));
        source.replace(0, cut, reopening + CUT);
        isCut = true;
        return taken;
    }

    /** What a line begins with to open the quotes and list items around the block, or else to stay in them. */
    private static String containersOf(Node block, boolean opening) {
        var prefix = new StringBuilder();
        for (Node outer = block.getParent(); outer != null; outer = outer.getParent()) {
            if (outer instanceof BlockQuote) {
                prefix.insert(0, "> ");
            } else if (outer instanceof ListItem item) {
                int width = item.getContentIndent();
                String marker = width == 2 ? "-" : "1".repeat(Math.min(9, width - 2)) + ".";
                prefix.insert(0, opening ? marker + " ".repeat(width - marker.length()) : " ".repeat(width));
            }
        }
        return prefix.toString();
    }

    /** The blocks that hold no blocks, in order. */
    private static List<Node> leavesOf(String markdown) {
        List<Node> leaves = new ArrayList<>();
        addLeaves(MarkdownReader.parse(markdown), leaves);
        return leaves;
    }

    private static void addLeaves(Node parent, List<Node> leaves) {
        for (Node block = parent.getFirstChild(); block != null; block = block.getNext()) {
            if (MarkdownReader.holdsBlocks(block)) {
                addLeaves(block, leaves);
            } else if (!block.getSourceSpans().isEmpty()) {
                leaves.add(block);
            }
        }
    }
}
