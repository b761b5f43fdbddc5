package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.CommandList.Audience;
import dev.lifecycle.bot.adapter.MenuEntry;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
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
                                    command.trigger().arguments(),
                                    key -> localizer.translate(language, key))
                            + " — " + description(command, language));
                }
            }
            return lines.toString();
        }
    }

    private static final String HELP = "help";

    /** Each user's menu costs a call for each language at every start, so a command with more users gives them none. */
    private static final int MOST_USERS = 50;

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

    /** The menus that differ from what their audience would see otherwise. */
    public List<CommandList> lists() {
        List<RegisteredHandler> inPrivate = openTo(Audience.PRIVATE_CHATS, "");
        List<RegisteredHandler> inGroups = openTo(Audience.GROUPS, "");
        List<RegisteredHandler> everywhere =
                inPrivate.stream().filter(inGroups::contains).toList();
        List<CommandList> lists = new ArrayList<>();
        add(lists, Audience.EVERYONE, "", everywhere, List.of());
        add(lists, Audience.PRIVATE_CHATS, "", inPrivate, everywhere);
        add(lists, Audience.GROUPS, "", inGroups, everywhere);
        add(lists, Audience.GROUP_ADMINS, "", openTo(Audience.GROUP_ADMINS, ""), inGroups);
        described.stream()
                .map(command -> command.policy().users())
                .filter(users -> users.size() <= MOST_USERS)
                .flatMap(Set::stream)
                .distinct()
                .sorted()
                .forEach(user -> add(lists, Audience.USER, user, openTo(Audience.USER, user), inPrivate));
        return lists;
    }

    /** A command whose policy only an update can answer is in no menu. */
    private List<RegisteredHandler> openTo(Audience audience, String userId) {
        return described.stream()
                .filter(command ->
                        Boolean.TRUE.equals(command.policy().verdicts().on(audience, userId)))
                .toList();
    }

    /** The platform goes by the audience before the language, so each audience needs all its languages. */
    private void add(
            List<CommandList> lists,
            Audience audience,
            String userId,
            List<RegisteredHandler> commands,
            List<RegisteredHandler> otherwise) {
        if (commands.isEmpty() || commands.equals(otherwise)) {
            return;
        }
        List<MenuEntry> byDefault = entries(commands, null);
        lists.add(new CommandList(audience, userId, "", byDefault));
        Localizer.languages().stream()
                .sorted()
                .map(language -> new CommandList(audience, userId, language, entries(commands, language)))
                .filter(list -> !list.entries().equals(byDefault))
                .forEach(lists::add);
    }

    private List<MenuEntry> entries(List<RegisteredHandler> commands, @Nullable String language) {
        return commands.stream()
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
