package dev.lifecycle.bot;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.HandlerSettings;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.i18n.Localizer;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.LanguageChanged;
import dev.lifecycle.queue.FailedEntry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one set of plugins on one or more accounts: chats in parallel, each in order, and no update lost.
 *
 * <p>A bot is created, configured, run once, and closed. From the run on, a configuring method changes nothing and
 * logs a warning. Thread-safe.
 */
public final class Bot implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Bot.class);

    private final Configuration configuration = new Configuration();
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final AtomicBoolean closing = new AtomicBoolean();
    private final BotParts parts;
    private final boolean ownsBus;
    private final boolean sendOnly;
    private final boolean withoutRunners;
    private volatile boolean used;

    private Bot(BotOptions options) {
        this.parts = BotParts.from(options);
        this.ownsBus = options.bus == null;
        this.sendOnly = options.sendOnly;
        this.withoutRunners = options.withoutRunners;
    }

    /**
     * Creates a bot and checks its credentials.
     *
     * @throws SetupException if an option is missing, or an adapter's credentials are rejected or cannot be checked
     */
    public static Bot create(BotOptions options) {
        var bot = new Bot(options);
        try {
            bot.parts.enabledAccounts().forEach(account -> account.open(bot.parts.monitors()));
        } catch (RuntimeException | Error failure) {
            bot.close();
            throw failure;
        }
        return bot;
    }

    /** Adds snapshots of the plugins. A name that is taken throws a {@link SetupException}. */
    public Bot addPlugins(Plugin... plugins) {
        return configure("addPlugins", () -> {
            for (Plugin plugin : plugins) {
                parts.requireOwnerIsFree(plugin.name());
                parts.dispatcher().add(plugin);
                configuration.hasPlugins = true;
            }
        });
    }

    /** Adds middleware around every update. It runs by order, then by name. */
    public Bot addMiddleware(Middleware... middleware) {
        return configure("addMiddleware", () -> configuration.middleware.addAll(List.of(middleware)));
    }

    /** Adds runners. They start with the run, in this order. */
    public Bot addRunners(Runner... runners) {
        return configure(
                "addRunners", () -> configuration.runners.addAll(withoutRunners ? List.of() : List.of(runners)));
    }

    /** Adds objects that handlers get by type, through {@link UpdateContext#get(Class)}. */
    public Bot addAppData(Object... data) {
        return configure("addAppData", () -> configuration.appData.addAll(List.of(data)));
    }

    /** Sets what commands begin with; {@code /} by default. */
    public Bot setPrefixes(String... prefixes) {
        return configure("setPrefixes", () -> configuration.prefixes = List.of(prefixes));
    }

    /** Sets the update types to ask the platform for. By default they follow from the handlers. */
    public Bot setUpdateTypes(String... types) {
        return configure("setUpdateTypes", () -> configuration.updateTypes = Set.copyOf(List.of(types)));
    }

    /** Sets how an error is shown to a user: {@code %s} stands for its message. */
    public Bot setErrorTemplate(String template) {
        return configure("setErrorTemplate", () -> {
            if (!template.contains(HandlerSettings.MESSAGE_PLACE)) {
                throw new SetupException(
                        "The error template has no place for the message.",
                        "Put " + HandlerSettings.MESSAGE_PLACE + " into lifecycle.bot.error-template.");
            }
            configuration.errorTemplate = template;
        });
    }

    /** Sets how buttons' payloads are encoded; Base64 by default. */
    public Bot setPayloadType(PayloadType type) {
        return configure("setPayloadType", () -> {
            configuration.payloadType = type;
            parts.accounts().forEach(account -> account.outbox.setPayloadType(type));
        });
    }

    /** Sets whether only payloads of that type are taken. By default the other is too, and so is {@code name:argument}. */
    public Bot setStrictPayloads(boolean strict) {
        return configure("setStrictPayloads", () -> configuration.strictPayloads = strict);
    }

    /** Sets what gives each draft its id, which must not be 0; random by default. */
    public Bot setDraftIds(IntSupplier ids) {
        return configure("setDraftIds", () -> configuration.draftIds = ids);
    }

    /** Keeps scene sessions there instead of in the bot's storage. */
    public Bot setSessionStore(SessionStore store) {
        return configure("setSessionStore", () -> configuration.sessionStore = store);
    }

    /** Sets in which order the scopes are searched for a session. Those left out follow in their declared order. */
    public Bot setSceneScopePriority(SceneScope... scopes) {
        return configure("setSceneScopePriority", () -> configuration.scopePriority = List.of(scopes));
    }

    /** Sets whether described commands become the platform's menu and a {@code /help}, as by default. */
    public Bot setMenu(boolean enabled) {
        return configure("setMenu", () -> configuration.menu = enabled);
    }

    /** Sets where texts come from, the built-in ones included. */
    public Bot setTranslations(Translations translations) {
        return configure("setTranslations", () -> parts.dispatcher().localizer().use(translations));
    }

    /** Sets the language for users whose own has no translation; {@code en} by default. From the run on, a change emits its hook. */
    public Bot setLanguage(String tag) {
        Localizer localizer = parts.dispatcher().localizer();
        String previous = localizer.setLanguage(tag, !used);
        String language = localizer.language();
        if (used && !language.equals(previous)) {
            bus().emitSync(Hooks.I18N_LANGUAGE_CHANGED, new LanguageChanged(language, previous));
            if (isRunning()) {
                parts.publishMenus();
            }
        }
        return this;
    }

    /** Its texts, for use outside a handler. */
    public Translator translator() {
        return parts.dispatcher().localizer();
    }

    private synchronized Bot configure(String method, Runnable change) {
        if (used) {
            log.warn("{} changes nothing: the bot's configuration is frozen from its run on", method);
        } else {
            change.run();
        }
        return this;
    }

    /**
     * Starts the bot and blocks until it has stopped. An interrupt stops it, with a drain. The JVM's shutdown does too,
     * and also closes it, since the JVM would not wait for the caller to do that.
     *
     * @throws BotAlreadyRunException as {@link #start} does
     */
    public void run() {
        var closeAtExit = new Thread(this::close, "lifecycle-exit");
        Runtime.getRuntime().addShutdownHook(closeAtExit);
        try {
            start();
            stopped.get();
        } catch (InterruptedException | ExecutionException interrupted) {
            stop().join();
            Thread.currentThread().interrupt();
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(closeAtExit);
            } catch (IllegalStateException exiting) {
                log.debug("The JVM is already shutting down");
            }
        }
    }

    /**
     * Starts the bot, and returns when its plugins are loaded and its synchronous runners have run. It then keeps the
     * JVM alive until it has stopped.
     *
     * @throws SetupException if it cannot run. Where the cause is its prefixes or plugins, it is not used up.
     * @throws BotAlreadyRunException if it has been run or closed before
     */
    public void start() {
        Set<String> updateTypes;
        synchronized (this) {
            if (used) {
                throw new BotAlreadyRunException();
            }
            updateTypes = configuration.prepare(parts, sendOnly);
            used = true;
        }
        var signal = new StopSignal(stopRequested, parts.workers().callbacks());
        var runners = new Runners(parts.workers(), signal, parts.firstAccount());
        var startup = new CompletableFuture<Void>();
        parts.threads().startKeeper("bot", () -> drainWhenAsked(runners, startup));
        try {
            Runnable startRunners = () -> configuration.runners.forEach(runners::start);
            parts.threads().asOwn(() -> new Startup(parts, updateTypes, signal).run(startRunners));
            startup.complete(null);
        } catch (RuntimeException | Error failure) {
            startup.complete(null);
            stop().join();
            throw failure;
        }
    }

    private void drainWhenAsked(Runners runners, Future<Void> startup) {
        stopRequested.join();
        try {
            new Drain(parts, runners).run(startup);
        } finally {
            stopped.complete(null);
        }
    }

    /**
     * Begins the stop and returns at once, so a handler may call it. Intake stops; accepted updates are finished and
     * their replies sent; runners are awaited; plugins unload. Before the run it does nothing.
     *
     * @return completes when the bot has stopped. A handler or runner that waits for it holds up the drain.
     */
    public CompletableFuture<Void> stop() {
        if (!used) {
            return CompletableFuture.completedFuture(null);
        }
        stopRequested.complete(null);
        return stopped.copy();
    }

    /**
     * Stops the bot if need be, then releases plugins, adapters and storage, each even if another throws. It tells the
     * platform nothing. Called by a handler, runner or plugin, it returns at once and closes in the background.
     */
    @Override
    public void close() {
        boolean own = parts.threads().isOwn();
        if (!closing.getAndSet(true)) {
            synchronized (this) {
                if (!used) {
                    used = true;
                    stopped.complete(null);
                }
            }
            stop();
            parts.threads().startKeeper("close", () -> {
                stopped.join();
                new Release(parts).run(ownsBus);
                closed.complete(null);
            });
        }
        if (!own) {
            closed.join();
        }
    }

    /** Closes each account on its platform's server, as a move to another server needs. Call it between stop and close. */
    public void closeRemote() {
        parts.enabledAccounts().forEach(account -> account.adapter.closeRemote());
    }

    /** Deletes each account's webhook. Updates that wait on the platform are kept. */
    public void closeWebhook() {
        parts.enabledAccounts().forEach(account -> account.adapter.closeWebhook());
    }

    /** Whether it has been started and has not yet stopped. */
    public boolean isRunning() {
        return used && !stopped.isDone();
    }

    /** Whether it has been told to stop. */
    public boolean isStopRequested() {
        return stopRequested.isDone();
    }

    /** The bus that it reports on. */
    public LifecycleBus bus() {
        return parts.bus();
    }

    /** Loads, unloads and reloads its plugins. */
    public Plugins plugins() {
        return parts.dispatcher().plugins();
    }

    /** Its runners. */
    public List<Runner> runners() {
        return List.copyOf(configuration.runners);
    }

    /** Sends as its first enabled account, from its creation to its close. */
    public Messenger messenger() {
        return parts.firstAccount().outbox;
    }

    /** Sends as the account whose adapter has that name. */
    public Messenger messenger(String adapter) {
        return parts.account(adapter).outbox;
    }

    /** How its accounts are doing. */
    public List<AccountStatus> accounts() {
        return parts.accounts().stream().map(Account::status).toList();
    }

    /** Why its storage is unreachable; empty if the last call reached it. */
    public Optional<StorageException> storageFailure() {
        return Optional.ofNullable(parts.guard().failure());
    }

    /** How many of its workers are in a handler now. */
    public int busyWorkers() {
        return parts.workers().busy();
    }

    /** Has the monitor hear the work that begins from now on. Unlike configuration, it can be added while running. */
    public Bot addMonitor(BotMonitor monitor) {
        parts.monitors().add(monitor);
        return this;
    }

    /** An account's newest failed updates. Outside a cluster the future fails unless this process holds its inbox. */
    public CompletableFuture<List<FailedEntry>> failedUpdates(String adapter, int limit) {
        return parts.onInbox(adapter, inbox -> inbox.failed(limit));
    }

    /** Queues a failed update again, behind the others of its chat, and tells whether there was one with that id. */
    public CompletableFuture<Boolean> replay(String adapter, String updateId) {
        return parts.onInbox(adapter, inbox -> inbox.replay(updateId));
    }
}
