package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.adapter.MenuEntry;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The described commands, for the platform's menu and for {@code /help}. */
public final class CommandMenu {

    /** Tells whether the user who asks for help may use a command. */
    @FunctionalInterface
    public interface Access {
        boolean allows(RegisteredHandler command) throws Exception;
    }

    /** The answer to {@code /help}, which becomes text once it is known what the user may do. */
    public final class Help {

        private final @Nullable String language;

        private Help(@Nullable String language) {
            this.language = language;
        }

        /** One line for each command that the user may use. */
        public String text(Access access) throws Exception {
            var lines = new StringJoiner("\n");
            for (RegisteredHandler command : described) {
                if (command.isActive() && access.allows(command)) {
                    lines.add(ArgumentBinder.form(
                                    prefix + command.trigger().name(),
                                    command.trigger().arguments()) + " — " + description(command, language));
                }
            }
            return lines.toString();
        }
    }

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

    /** Adds and gives a {@code /help} command, unless there is nothing to list. Its handler returns a {@link Help}. */
    Optional<RegisteredHandler> addHelp() {
        if (described.isEmpty()) {
            return Optional.empty();
        }
        var builtIn = new PluginSlot(Plugin.named("lifecycle").definition());
        builtIn.settle(PluginStatus.LOADED);
        var binding = new Plugin.Binding(Trigger.command(HELP).definition(), context -> new Help(context.language()));
        RegisteredHandler help = RegisteredHandler.of(binding, builtIn);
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

    /** The platform shows its menu to everyone, so guarded commands are left out. */
    private List<MenuEntry> entries(@Nullable String language) {
        return described.stream()
                .filter(command -> !command.isGuarded())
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
}
