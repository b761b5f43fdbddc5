package dev.lifecycle.webchat.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.MenuEntry;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.webchat.WebChatOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a page needs before it shows a chat: its texts and its command menu, in the visitor's language. Thread-safe. */
public final class PageSetup {

    private static final String PREFIX = "lifecycle.webchat.";
    private static final Translations BUILT_IN =
            Translations.bundles("dev.lifecycle.webchat.texts", PageSetup.class.getClassLoader());
    private static final List<String> TEXTS = List.of(
            "title",
            "suggestions",
            "connecting",
            "online",
            "reconnecting",
            "typing",
            "write",
            "send",
            "stop",
            "close",
            "commands",
            "language",
            "chat",
            "waiting",
            "refused",
            "file",
            "hooks",
            "owners",
            "succeeded",
            "failed",
            "cancelled");

    private record MenuKey(CommandList.Audience audience, String userId, String language) {}

    private final Map<MenuKey, List<MenuEntry>> menus = new ConcurrentHashMap<>();
    private final Translator translator;
    private final List<String> languages;
    private final String startText;
    private final boolean hooksPanel;

    public PageSetup(WebChatOptions options) {
        translator = options.translator();
        languages = options.languages();
        startText = options.startText();
        hooksPanel = options.hooksPanel();
    }

    public void publish(List<CommandList> lists) {
        for (CommandList list : lists) {
            var key = new MenuKey(list.audience(), list.userId(), list.language());
            if (list.entries().isEmpty()) {
                menus.remove(key);
            } else {
                menus.put(key, list.entries());
            }
        }
    }

    /** Changes with the visitor's menu, so that an open page knows when to ask again. */
    int menuVersion(String visitor, @Nullable String language) {
        return menuOf(visitor, language).hashCode();
    }

    ObjectNode describe(String visitor, @Nullable String wanted) {
        String language = choose(wanted);
        ObjectNode json = PageJson.object()
                .put("visitor", visitor)
                .put("language", language)
                .put("start", startText)
                .put("hooks", hooksPanel)
                .put("longestText", VisitorUpdate.LONGEST_TEXT)
                .put("menuVersion", menuVersion(visitor, language));
        ObjectNode names = json.putObject("languages");
        for (String tag : languages) {
            Locale locale = Locale.forLanguageTag(tag);
            String name = locale.getDisplayName(locale);
            names.put(tag, name.substring(0, 1).toUpperCase(locale) + name.substring(1));
        }
        ObjectNode texts = json.putObject("texts");
        TEXTS.forEach(name -> texts.put(name, text(language, PREFIX + name)));
        ArrayNode menu = json.putArray("menu");
        menuOf(visitor, language)
                .forEach(entry ->
                        menu.addObject().put("command", entry.command()).put("description", entry.description()));
        return json;
    }

    private @Nullable String choose(@Nullable String wanted) {
        if (languages.isEmpty() || (wanted != null && languages.contains(wanted))) {
            return wanted;
        }
        return languages.stream()
                .filter(tag -> codeOf(tag).equals(codeOf(wanted)))
                .findFirst()
                .orElse(languages.get(0));
    }

    private @Nullable String text(@Nullable String language, String key) {
        String own = translator.translate(language, key);
        if (!own.equals(key)) {
            return own;
        }
        String translated = BUILT_IN.find(key, Locale.forLanguageTag(codeOf(language)));
        return translated == null ? BUILT_IN.find(key, Locale.ROOT) : translated;
    }

    private List<MenuEntry> menuOf(String visitor, @Nullable String language) {
        for (CommandList.Audience audience :
                List.of(CommandList.Audience.USER, CommandList.Audience.PRIVATE_CHATS, CommandList.Audience.EVERYONE)) {
            String user = audience == CommandList.Audience.USER ? visitor : "";
            for (String code : List.of(codeOf(language), "")) {
                List<MenuEntry> menu = menus.get(new MenuKey(audience, user, code));
                if (menu != null) {
                    return menu;
                }
            }
        }
        return List.of();
    }

    private static String codeOf(@Nullable String language) {
        return language == null ? "" : Locale.forLanguageTag(language).getLanguage();
    }
}
