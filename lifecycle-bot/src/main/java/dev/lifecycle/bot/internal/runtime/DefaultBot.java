package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotAlreadyRunException;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.i18n.LanguageResolver;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.routing.HandlerSettings;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.LanguageChanged;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.ManagedQueue;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one implementation of {@link Bot}. It keeps the order of configuration, run, stop and close. */
public final class DefaultBot implements Bot, ManagedQueue.Source {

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

    private DefaultBot(BotOptions options, @Nullable BotHost host, UpdatePipeline.Factory pipelines) {
        this.parts = BotParts.from(options, host, pipelines);
        this.ownsBus = options.bus().isEmpty();
        this.sendOnly = options.isSendOnly();
        this.withoutRunners = options.isWithoutRunners();
    }

    /**
     * Creates a bot as {@link Bot#create} does.
     *
     * @param host the container that it runs in, if any. A hosted bot runs even with no plugin.
     * @param pipelines makes what takes each account's updates
     */
    public static Bot create(BotOptions options, @Nullable BotHost host, UpdatePipeline.Factory pipelines) {
        var bot = new DefaultBot(options, host, pipelines);
        try {
            bot.parts.enabledAccounts().forEach(account -> account.open(bot.parts.monitors()));
        } catch (RuntimeException | Error failure) {
            bot.close();
            throw failure;
        }
        return bot;
    }

    @Override
    public Bot addPlugins(Plugin... plugins) {
        return configure("addPlugins", () -> {
            for (Plugin plugin : plugins) {
                parts.requireOwnerIsFree(plugin.name());
                parts.handlers().add(plugin);
                configuration.hasPlugins = true;
            }
        });
    }

    @Override
    public Bot addMiddleware(Middleware... middleware) {
        return configure("addMiddleware", () -> configuration.middleware.addAll(List.of(middleware)));
    }

    @Override
    public Bot addRunners(Runner... runners) {
        return configure(
                "addRunners", () -> configuration.runners.addAll(withoutRunners ? List.of() : List.of(runners)));
    }

    @Override
    public Bot addAppData(Object... data) {
        return configure("addAppData", () -> configuration.appData.addAll(List.of(data)));
    }

    @Override
    public Bot setPrefixes(String... prefixes) {
        return configure("setPrefixes", () -> configuration.prefixes = List.of(prefixes));
    }

    @Override
    public Bot setUpdateTypes(String... types) {
        return configure("setUpdateTypes", () -> configuration.updateTypes = Set.copyOf(List.of(types)));
    }

    @Override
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

    @Override
    public Bot setPayloadType(PayloadType type) {
        return configure("setPayloadType", () -> {
            configuration.payloadType = type;
            parts.accounts().forEach(account -> account.outbox.setPayloadType(type));
        });
    }

    @Override
    public Bot setStrictPayloads(boolean strict) {
        return configure("setStrictPayloads", () -> configuration.strictPayloads = strict);
    }

    @Override
    public Bot setDraftIds(IntSupplier ids) {
        return configure("setDraftIds", () -> configuration.draftIds = ids);
    }

    @Override
    public Bot setSessionStore(SessionStore store) {
        return configure("setSessionStore", () -> configuration.sessionStore = store);
    }

    @Override
    public Bot setSceneScopePriority(SceneScope... scopes) {
        return configure("setSceneScopePriority", () -> configuration.scopePriority = List.of(scopes));
    }

    @Override
    public Bot setMenu(boolean enabled) {
        return configure("setMenu", () -> configuration.menu = enabled);
    }

    @Override
    public Bot setTranslations(Translations translations) {
        return configure("setTranslations", () -> parts.handlers().localizer().use(translations));
    }

    @Override
    public Bot setLanguage(String tag) {
        Localizer localizer = parts.handlers().localizer();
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

    @Override
    public Bot setLanguageResolver(LanguageResolver resolver) {
        return configure(
                "setLanguageResolver", () -> parts.handlers().localizer().resolveWith(resolver));
    }

    @Override
    public Translator translator() {
        return parts.handlers().localizer();
    }

    private synchronized Bot configure(String method, Runnable change) {
        if (used) {
            log.warn("{} changes nothing: the bot's configuration is frozen from its run on", method);
        } else {
            change.run();
        }
        return this;
    }

    @Override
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

    @Override
    public void start() {
        Function<Adapter, Set<String>> updateTypes;
        synchronized (this) {
            if (used) {
                throw new BotAlreadyRunException();
            }
            updateTypes = configuration.prepare(parts, sendOnly);
            used = true;
        }
        var signal = new DefaultStopSignal(stopRequested, parts.workers().callbacks());
        var runners = new Runners(
                parts.workers(),
                bus().clock(),
                signal,
                parts.firstAccount(),
                parts.storage().queues());
        var startup = new CompletableFuture<Void>();
        parts.threads().startNonDaemon("bot", () -> drainWhenAsked(runners, startup));
        try {
            Runnable startRunners = () -> configuration.runners.forEach(runners::start);
            parts.threads().runAsBotThread(() -> new Startup(parts, updateTypes, signal).run(startRunners));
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

    @Override
    public CompletableFuture<Void> stop() {
        if (!used) {
            return CompletableFuture.completedFuture(null);
        }
        stopRequested.complete(null);
        return stopped.copy();
    }

    @Override
    public void close() {
        boolean wouldWaitForItself = parts.threads().isBotThread();
        if (!closing.getAndSet(true)) {
            synchronized (this) {
                if (!used) {
                    used = true;
                    stopped.complete(null);
                }
            }
            stop();
            parts.threads().startNonDaemon("close", () -> {
                stopped.join();
                new Release(parts).run(ownsBus);
                closed.complete(null);
            });
        }
        if (!wouldWaitForItself) {
            closed.join();
        }
    }

    @Override
    public void closeRemote() {
        parts.enabledAccounts().forEach(account -> account.adapter.closeRemote());
    }

    @Override
    public void closeWebhook() {
        parts.enabledAccounts().forEach(account -> account.adapter.closeWebhook());
    }

    @Override
    public boolean isRunning() {
        return used && !stopped.isDone();
    }

    @Override
    public boolean isStopRequested() {
        return stopRequested.isDone();
    }

    @Override
    public LifecycleBus bus() {
        return parts.bus();
    }

    @Override
    public Plugins plugins() {
        return parts.handlers().plugins();
    }

    @Override
    public List<Runner> runners() {
        return List.copyOf(configuration.runners);
    }

    @Override
    public Messenger messenger() {
        return parts.firstAccount().messenger;
    }

    @Override
    public Messenger messenger(String adapter) {
        return parts.account(adapter).messenger;
    }

    @Override
    public Broadcasts broadcasts() {
        return parts.firstAccount().broadcasts;
    }

    @Override
    public Broadcasts broadcasts(String adapter) {
        return parts.account(adapter).broadcasts;
    }

    @Override
    public Scenes scenes() {
        return parts.handlers().scenesOf(parts.firstAccount().adapter);
    }

    @Override
    public Scenes scenes(String adapter) {
        return parts.handlers().scenesOf(parts.account(adapter).adapter);
    }

    @Override
    public List<AccountStatus> accounts() {
        return parts.accounts().stream().map(Account::status).toList();
    }

    @Override
    public Optional<StorageException> storageFailure() {
        return Optional.ofNullable(parts.circuitBreaker().failure());
    }

    @Override
    public int busyWorkers() {
        return parts.workers().busy();
    }

    @Override
    public Bot addMonitor(BotMonitor monitor) {
        parts.monitors().add(monitor);
        return this;
    }

    @Override
    public CompletableFuture<List<FailedEntry>> failedUpdates(String adapter, int limit) {
        return parts.onInbox(adapter, inbox -> inbox.failed(limit).thenApply(Inbox::keyedByChat));
    }

    @Override
    public List<ManagedQueue> managedQueues() {
        return parts.enabledAccounts().stream()
                .flatMap(account -> Stream.of(new InboxView(parts, account), parts.outboxOf(account)))
                .toList();
    }

    @Override
    public CompletableFuture<Boolean> replay(String adapter, String updateId) {
        return parts.onInbox(adapter, inbox -> inbox.replay(updateId));
    }

    @Override
    public CompletableFuture<Long> waitingMessages(String adapter) {
        Account account = parts.account(adapter);
        return parts.inBackground(account.outbox::countWaiting);
    }

    @Override
    public CompletableFuture<List<FailedEntry>> failedMessages(String adapter, int limit) {
        ManagedQueue outbox = parts.outboxOf(parts.account(adapter));
        return parts.inBackground(() -> outbox.failed(limit));
    }

    @Override
    public CompletableFuture<Boolean> replayMessage(String adapter, String messageId) {
        Account account = parts.account(adapter);
        return parts.inBackground(() -> {
            boolean found = parts.outboxOf(account).replay(messageId);
            if (found) {
                account.outbox.wake();
            }
            return found;
        });
    }
}
