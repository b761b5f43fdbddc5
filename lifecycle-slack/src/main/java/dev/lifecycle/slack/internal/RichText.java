package dev.lifecycle.slack.internal;

import com.slack.api.model.block.LayoutBlock;
import com.slack.api.model.block.RichTextBlock;
import com.slack.api.model.block.element.BlockElement;
import com.slack.api.model.block.element.RichTextElement;
import com.slack.api.model.block.element.RichTextPreformattedElement;
import com.slack.api.model.block.element.RichTextQuoteElement;
import com.slack.api.model.block.element.RichTextSectionElement;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.bot.message.Text.Style;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Turns a text's spans into a {@code rich_text} block. Slack's other forms have markup characters that cannot be escaped. */
final class RichText {

    private enum Container {
        SECTION,
        QUOTE,
        CODE_BLOCK
    }

    private RichText() {}

    static LayoutBlock of(Text text) {
        String plain = text.toString();
        var ends = new TreeSet<Integer>(List.of(plain.length()));
        text.spans().forEach(span -> Collections.addAll(ends, span.start(), span.end()));
        List<BlockElement> containers = new ArrayList<>();
        List<RichTextElement> elements = new ArrayList<>();
        Container open = null;
        int start = 0;
        for (int end : ends.tailSet(0, false)) {
            Map<Style, String> styles = stylesAt(text, start);
            Container needed = containerFor(styles.keySet());
            if (needed != open) {
                open = needed;
                elements = new ArrayList<>();
                containers.add(container(needed, elements));
            }
            elements.add(element(plain.substring(start, end), styles));
            start = end;
        }
        return RichTextBlock.builder().elements(containers).build();
    }

    private static Map<Style, String> stylesAt(Text text, int index) {
        return text.spans().stream()
                .filter(span -> span.start() <= index && index < span.end())
                .collect(Collectors.toMap(Text.Span::style, Text.Span::detail, (outer, inner) -> inner));
    }

    private static Container containerFor(Set<Style> styles) {
        if (styles.contains(Style.CODE_BLOCK)) {
            return Container.CODE_BLOCK;
        }
        return styles.contains(Style.QUOTE) ? Container.QUOTE : Container.SECTION;
    }

    private static BlockElement container(Container kind, List<RichTextElement> elements) {
        return switch (kind) {
            case SECTION -> RichTextSectionElement.builder().elements(elements).build();
            case QUOTE -> RichTextQuoteElement.builder().elements(elements).build();
            case CODE_BLOCK ->
                RichTextPreformattedElement.builder().elements(elements).build();
        };
    }

    private static RichTextElement element(String text, Map<Style, String> styles) {
        var style = RichTextSectionElement.TextStyle.builder()
                .bold(styles.containsKey(Style.BOLD))
                .italic(styles.containsKey(Style.ITALIC))
                .underline(styles.containsKey(Style.UNDERLINE))
                .strike(styles.containsKey(Style.STRIKETHROUGH))
                .code(styles.containsKey(Style.CODE))
                .build();
        var given = style.equals(new RichTextSectionElement.TextStyle()) ? null : style;
        String url = styles.get(Style.LINK);
        return url == null
                ? RichTextSectionElement.Text.builder().text(text).style(given).build()
                : RichTextSectionElement.Link.builder()
                        .text(text)
                        .url(url)
                        .style(given)
                        .build();
    }
}
