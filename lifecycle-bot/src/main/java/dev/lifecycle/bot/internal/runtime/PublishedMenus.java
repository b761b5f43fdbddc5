package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.StorageException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes an account's command menus, and removes those of earlier runs that it no longer has. A platform keeps a menu
 * until it is removed and cannot list them, so the storage records which ones the bot has set.
 */
record PublishedMenus(Adapter adapter, ValueStore values) {

    private static final Logger log = LoggerFactory.getLogger(PublishedMenus.class);
    private static final String SPACE = "lifecycle menus";
    private static final String KEY = "published";

    /** Blocks for the storage. The future completes on the executor. */
    CompletableFuture<?> publish(List<CommandList> current, Executor blocking) {
        Set<String> wanted =
                current.stream().map(PublishedMenus::nameOf).collect(Collectors.toCollection(TreeSet::new));
        Set<String> stale;
        try {
            stale = recordAlso(wanted);
        } catch (StorageException unreachable) {
            log.warn("Old command menus of {} stay until its next start: {}", adapter.name(), unreachable.getMessage());
            stale = Set.of();
        }
        List<CommandList> changes = Stream.concat(
                        current.stream(), stale.stream().map(PublishedMenus::removalOf))
                .toList();
        CompletableFuture<?> done =
                changes.isEmpty() ? CompletableFuture.completedFuture(null) : adapter.publishMenus(changes);
        return stale.isEmpty() ? done : done.thenRunAsync(() -> store(wanted), blocking);
    }

    /** Records the menus before they are set, so that a crash forgets none. Gives the recorded ones that are not wanted. */
    private Set<String> recordAlso(Set<String> wanted) {
        Set<String> recorded = Objects.requireNonNullElse(values.get(SPACE, KEY), "")
                .lines()
                .collect(Collectors.toCollection(TreeSet::new));
        if (recorded.addAll(wanted)) {
            store(recorded);
        }
        recorded.removeAll(wanted);
        return recorded;
    }

    private void store(Set<String> names) {
        values.set(SPACE, KEY, names.isEmpty() ? null : String.join("\n", names));
    }

    private static String nameOf(CommandList list) {
        return list.audience() + ":" + list.language() + ":" + list.userId();
    }

    private static CommandList removalOf(String name) {
        String[] parts = name.split(":", 3);
        return new CommandList(CommandList.Audience.valueOf(parts[0]), parts[2], parts[1], List.of());
    }
}
