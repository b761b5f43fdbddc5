package dev.lifecycle.bot.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.UpdateProcessor;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.outbox.Outbox;
import dev.lifecycle.bot.internal.plugins.DefaultPluginContext;
import dev.lifecycle.bot.internal.plugins.DefaultPluginStore;
import dev.lifecycle.bot.internal.plugins.PluginManager;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.internal.plugins.PluginValues;
import dev.lifecycle.bot.internal.routing.HandlerSettings;
import dev.lifecycle.bot.internal.routing.Router;
import dev.lifecycle.bot.internal.scenes.DefaultScenes;
import dev.lifecycle.bot.internal.scenes.Sessions;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.hooks.Roster;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.internal.StagingWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns a bot's plugins and routing, and makes the processor of each account's updates. */
public final class HandlerRuntime {

    private static final Logger log = LoggerFactory.getLogger(HandlerRuntime.class);

    private final LifecycleBus bus;
    private final QueueThreads workers;
    private final BotMonitor monitor;
    private final Storage storage;
    private final CircuitBreaker breaker;
    private final StagingWriter staging;
    private final Localizer localizer = new Localizer();
    private final PluginManager host;
    private volatile Map<String, Router> routers = Map.of();
    private volatile @Nullable HandlerSettings settings;

    /**
     * Creates one with no plugins.
     *
     * @param loadedAgain hears of a plugin that is loaded after its hooks were removed
     */
    public HandlerRuntime(
            LifecycleBus bus,
            QueueThreads workers,
            BotMonitor monitor,
            Storage storage,
            CircuitBreaker breaker,
            StagingWriter staging,
            Consumer<String> loadedAgain) {
        this.bus = bus;
        this.workers = workers;
        this.monitor = monitor;
        this.storage = storage;
        this.breaker = breaker;
        this.staging = staging;
        this.host = new PluginManager(bus, workers.callbacks(), loadedAgain);
    }

    /** Takes a snapshot of the plugin. */
    public void add(Plugin plugin) {
        host.add(plugin);
    }

    /**
     * Builds the routing of each platform.
     *
     * @throws SetupException for a cycle of plugins or an unusable name; it can be called again after that
     */
    public void prepare(HandlerSettings chosen, List<Adapter> adapters) {
        List<PluginSlot> slots = host.sort();
        Map<String, Router> built = new HashMap<>();
        adapters.forEach(adapter ->
                built.computeIfAbsent(adapter.platform(), platform -> new Router(platform, slots, chosen, localizer)));
        UserRateLimit.nameAll(chosen.middleware(), slots);
        settings = chosen;
        routers = built;
    }

    private Router routerOf(Adapter adapter) {
        return requireNonNull(routers.get(adapter.platform()));
    }

    /** The update types that the handlers need of that account. */
    public Set<String> updateTypes(Adapter adapter) {
        Set<String> types = new HashSet<>(routerOf(adapter).updateTypes());
        if (types.contains(IncomingUpdate.MESSAGE)) {
            // Any handler may show a draft, which has the stop button.
            types.add(IncomingUpdate.STOP_REQUEST);
        }
        return types;
    }

    /** Handles one account's updates with the prepared routing. */
    public UpdateProcessor processorFor(Adapter adapter, boolean isFirst, Outbox outbox) {
        HandlerSettings chosen = requireNonNull(settings);
        String account = Inbox.accountOf(adapter);
        var sessions = new Sessions(adapter, storage.values(account), breaker, chosen.sessionStore());
        return new AccountHandlers(
                adapter,
                isFirst,
                outbox,
                sessions,
                scenesOf(adapter),
                routerOf(adapter),
                chosen,
                localizer,
                host,
                bus,
                workers,
                monitor);
    }

    /** Ends the account's sessions from outside. */
    public Scenes scenesOf(Adapter adapter) {
        return new DefaultScenes(
                adapter,
                () -> Optional.ofNullable(routers.get(adapter.platform()))
                        .map(known -> known.scenes().names())
                        .orElse(Set.of()),
                change ->
                        staging.stage(List.of(change)).whenCompleteAsync((stored, failure) -> {}, workers.callbacks()));
    }

    /** Warns of the handlers that the platform keeps a group's messages from. Call it once the adapter has connected. */
    public void warnOfPrivacyMode(Adapter adapter) {
        List<String> starved = routerOf(adapter).pluginsNeedingAllMessages();
        if (!starved.isEmpty() && !adapter.hearsAllGroupMessages() && adapter.canJoinGroups()) {
            log.warn(
                    "Account {} is in privacy mode: in a group where it is no admin, the message handlers of {} get only commands and replies to the bot. Turn privacy mode off, or make the bot an admin. If it is not meant for groups, forbid joining them.",
                    adapter.name(),
                    starved);
        }
    }

    /** The command menus. Empty if the platform's are to be left alone, as where no command begins with a slash. */
    public Optional<List<CommandList>> menus(Adapter adapter) {
        HandlerSettings chosen = requireNonNull(settings);
        return chosen.menu() && chosen.prefixes().contains("/")
                ? Optional.of(routerOf(adapter).menu().lists())
                : Optional.empty();
    }

    /** Emits {@code module.register} for each plugin. */
    public void announcePlugins() {
        host.announce();
    }

    /** Loads the plugins that are not lazy. Their values are found through any of the accounts. */
    public Roster loadPlugins(List<String> accounts, Messenger messenger) {
        var values = new PluginValues(storage, accounts);
        return host.start(name -> new DefaultPluginContext(
                name, bus.owner(name), new DefaultPluginStore(values, breaker, name), messenger, localizer, host));
    }

    /** Unloads all plugins for good, and gives the names of those that were loaded. */
    public List<String> unloadPlugins() {
        return host.stop();
    }

    /** Runs every {@code onClose}. */
    public void closePlugins() {
        host.close();
    }

    /** What applications may do with the plugins. */
    public Plugins plugins() {
        return host;
    }

    /** The bot's texts. */
    public Localizer localizer() {
        return localizer;
    }
}
