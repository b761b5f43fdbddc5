package dev.lifecycle.bot.internal.text;

import dev.lifecycle.bot.message.Text;
import dev.lifecycle.bot.message.Text.Style;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.jspecify.annotations.Nullable;

/**
 * Turns Markdown into {@link Text}.
 *
 * <p>The spans come out as Telegram keeps them, so that it neither drops one nor makes more of them: quotes do not nest,
 * code has no style, and bold and the like end wherever other formatting begins or ends. How a block looks depends only on
 * its own lines and the blocks around it, never on a later one, so a stream can be read piece by piece.
 */
public final class MarkdownReader {

    /** Deeper markup is read as text. This bounds the recursion here too. */
    private static final int DEEPEST = 32;

    private static final Parser PARSER = Parser.builder()
            .extensions(List.of(
                    StrikethroughExtension.builder().requireTwoTildes(true).build()))
            .enabledBlockTypes(Set.of(
                    BlockQuote.class,
                    Heading.class,
                    FencedCodeBlock.class,
                    IndentedCodeBlock.class,
                    ThematicBreak.class,
                    ListBlock.class))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .maxOpenBlockParsers(DEEPEST)
            .maxInlineNesting(DEEPEST)
            .build();

    private static final Pattern LANGUAGE = Pattern.compile("[\\w+#.-]{1,32}");
    /** What browsers take in a URL, and {@link URI} only when it is encoded. */
    private static final Pattern NOT_IN_URI = Pattern.compile("[ \"<>^`{|}]|%(?!\\p{XDigit}{2})");

    private static final String INDENT = "    ";

    private final String source;
    private final TextBuffer out = new TextBuffer();
    private final Set<Style> styles = EnumSet.noneOf(Style.class);

    /** Where the characters began that have had exactly {@link #styles}. */
    private int runStart;

    private int listDepth;
    private boolean inQuote;
    private boolean inLink;

    private MarkdownReader(String source) {
        this.source = source;
    }

    /** Never fails. */
    public static Text read(String markdown) {
        var reader = new MarkdownReader(markdown);
        reader.blocksIn(parse(markdown));
        return reader.out.toText();
    }

    static Node parse(String markdown) {
        return PARSER.parse(markdown);
    }

    static int startOf(Node node) {
        return node.getSourceSpans().get(0).getInputIndex();
    }

    static int endOf(Node node) {
        List<SourceSpan> lines = node.getSourceSpans();
        return endOf(lines.get(lines.size() - 1));
    }

    static int endOf(SourceSpan line) {
        return line.getInputIndex() + line.getLength();
    }

    static boolean holdsBlocks(Node block) {
        return block instanceof BlockQuote || block instanceof ListBlock || block instanceof ListItem;
    }

    private void blocksIn(Node parent) {
        for (Node block = parent.getFirstChild(); block != null; block = block.getNext()) {
            if (block.getPrevious() != null) {
                out.append(firstLineOf(block) > lastLineOf(block.getPrevious()) + 1 ? "\n\n" : "\n");
                out.append(isCode(block) ? "" : INDENT.repeat(listDepth));
            }
            block(block);
        }
    }

    private static int firstLineOf(Node block) {
        return block.getSourceSpans().isEmpty()
                ? 0
                : block.getSourceSpans().get(0).getLineIndex();
    }

    private static int lastLineOf(Node block) {
        if (holdsBlocks(block) && block.getLastChild() != null) {
            return lastLineOf(block.getLastChild());
        }
        List<SourceSpan> lines = block.getSourceSpans();
        return lines.isEmpty() ? 0 : lines.get(lines.size() - 1).getLineIndex();
    }

    static boolean isCode(Node block) {
        return block instanceof FencedCodeBlock || block instanceof IndentedCodeBlock;
    }

    private void block(Node block) {
        int start = out.length();
        runStart = start;
        if (block instanceof Paragraph) {
            inlinesIn(block);
        } else if (block instanceof Heading) {
            styled(Style.BOLD, block);
        } else if (block instanceof FencedCodeBlock code) {
            // People also begin the code itself on the fence's line.
            String language = languageOf(code);
            String firstLine = code.getInfo().substring(language.length()).strip();
            codeBlock(firstLine.isEmpty() ? code.getLiteral() : firstLine + "\n" + code.getLiteral(), language);
        } else if (block instanceof IndentedCodeBlock code) {
            codeBlock(code.getLiteral(), "");
        } else if (block instanceof BlockQuote && !inQuote) {
            inQuote = true;
            blocksIn(block);
            inQuote = false;
            out.format(Style.QUOTE, start, out.length(), "");
        } else if (block instanceof ListItem) {
            out.append(block.getParent() instanceof OrderedList ? numberOf(block) : "• ");
            listDepth++;
            blocksIn(block);
            listDepth--;
        } else if (holdsBlocks(block)) {
            blocksIn(block);
        } else if (block instanceof ThematicBreak) {
            out.append("———");
        } else {
            // A link's definition, such as "[1]: example.org". In a chat that is as likely meant to be read.
            out.append(block.getSourceSpans().stream()
                    .map(line -> source.substring(line.getInputIndex(), endOf(line)))
                    .collect(Collectors.joining("\n")));
        }
    }

    static String languageOf(FencedCodeBlock code) {
        String word = code.getInfo().split("\\s", 2)[0];
        return LANGUAGE.matcher(word).matches() ? word : "";
    }

    /** As written, since a reader may be told to "see 7". */
    private String numberOf(Node item) {
        int start = startOf(item);
        int end = start;
        while (source.charAt(end) != '.' && source.charAt(end) != ')') {
            end++;
        }
        return source.substring(start, end + 1).strip() + " ";
    }

    private void codeBlock(String code, String language) {
        int start = out.length();
        out.append(code.endsWith("\n") ? code.substring(0, code.length() - 1) : code);
        out.format(Style.CODE_BLOCK, start, out.length(), language);
    }

    private void inlinesIn(Node parent) {
        for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
            if (node instanceof org.commonmark.node.Text text) {
                out.append(text.getLiteral());
            } else if (node instanceof SoftLineBreak || node instanceof HardLineBreak) {
                out.append("\n" + INDENT.repeat(listDepth));
            } else if (node instanceof HtmlInline html) {
                out.append(html.getLiteral());
            } else if (node instanceof Code code) {
                code(code.getLiteral());
            } else if (node instanceof StrongEmphasis) {
                styled(Style.BOLD, node);
            } else if (node instanceof Emphasis) {
                styled(Style.ITALIC, node);
            } else if (node instanceof Strikethrough) {
                styled(Style.STRIKETHROUGH, node);
            } else if (node instanceof Link link) {
                link(link, link.getDestination());
            } else if (node instanceof Image image) {
                link(image, image.getDestination());
            }
        }
    }

    private void styled(Style style, Node content) {
        if (styles.contains(style)) {
            inlinesIn(content);
            return;
        }
        endRun();
        styles.add(style);
        inlinesIn(content);
        endRun();
        styles.remove(style);
    }

    private void endRun() {
        styles.forEach(style -> out.format(style, runStart, out.length(), ""));
        runStart = out.length();
    }

    private void code(String code) {
        if (inLink) {
            out.append(code);
            return;
        }
        endRun();
        out.append(code);
        out.format(Style.CODE, runStart, out.length(), "");
        runStart = out.length();
    }

    /** A link that a chat cannot open shows its destination instead. */
    private void link(Node link, String destination) {
        String url = inLink ? null : usable(destination);
        if (url == null) {
            inlinesIn(link);
            boolean shown = link.getFirstChild() instanceof org.commonmark.node.Text label
                    && (destination.equals(label.getLiteral()) || destination.equals("mailto:" + label.getLiteral()));
            out.append(shown || destination.isEmpty() ? "" : " (" + destination + ")");
            return;
        }
        endRun();
        int start = out.length();
        inLink = true;
        inlinesIn(link);
        inLink = false;
        out.append(out.length() == start ? destination : "");
        out.format(Style.LINK, start, out.length(), url);
        endRun();
    }

    /** Without a scheme a destination is a file's name, such as README.md, more often than a host's. */
    private static @Nullable String usable(String destination) {
        try {
            var url = new URI(NOT_IN_URI
                    .matcher(destination)
                    .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0))));
            return url.getScheme() != null && LinkRules.problemWith(url) == null ? url.toASCIIString() : null;
        } catch (URISyntaxException malformed) {
            return null;
        }
    }
}
