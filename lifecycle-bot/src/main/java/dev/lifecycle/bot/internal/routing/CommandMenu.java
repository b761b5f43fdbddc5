package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.adapter.MenuEntry;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The described commands, for the platform's menu and for {@code /help}. */
public final class CommandMenu {

    private static final String HELP = "help";

    private final List<RegisteredHandler> described;
    private final Localizer localizer;
    private final String prefix;

    CommandMenu(List<RegisteredHandler> commands, Localizer localizer, String prefix) {
        this.described = new ArrayList<>(commands.stream()
                .filter(route -> !route.trigger().description().isBlank())
                .toList());
        this.localizer = localizer;
        this.prefix = prefix;
    }

    /** Adds and gives a {@code /help} command, unless there is nothing to list. */
    Optional<RegisteredHandler> addHelp() {
        if (described.isEmpty()) {
            return Optional.empty();
        }
        var builtIn = new PluginSlot(Plugin.named("lifecycle").definition());
        builtIn.settle(PluginStatus.LOADED);
        RegisteredHandler help =
                RegisteredHandler.of(new Plugin.Binding(Trigger.command(HELP).definition(), this::help), builtIn);
        described.add(help);
        return Optional.of(help);
    }

    /** The entries by language. The empty language is the default, and only those that differ from it are there. */
    public Map<String, List<MenuEntry>> byLanguage() {
        Map<String, List<MenuEntry>> menus = new TreeMap<>();
        if (!described.isEmpty()) {
            List<MenuEntry> byDefault = entries(null);
            menus.put("", byDefault);
            Localizer.languages().forEach(language -> menus.put(language, entries(language)));
            menus.entrySet()
                    .removeIf(
                            menu -> !menu.getKey().isEmpty() && menu.getValue().equals(byDefault));
        }
        return menus;
    }

    private List<MenuEntry> entries(@Nullable String language) {
        return described.stream()
                .map(route ->
                        new MenuEntry(route.trigger().name().toLowerCase(Locale.ROOT), description(route, language)))
                .toList();
    }

    private String description(RegisteredHandler route, @Nullable String language) {
        Trigger.Definition command = route.trigger();
        if (command.description().isEmpty()) {
            return localizer.translate(language, "lifecycle.help");
        }
        return localizer.describe(language, "command." + command.name(), command.description());
    }

    private String help(UpdateContext context) {
        return described.stream()
                .filter(RegisteredHandler::isActive)
                .map(route -> ArgumentBinder.form(
                                prefix + route.trigger().name(), route.trigger().arguments()) + " — "
                        + description(route, context.language()))
                .collect(Collectors.joining("\n"));
    }
}
