package dev.lifecycle.bot;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.i18n.LanguageResolver;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.runtime.DefaultBot;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.FailedEntry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/**
 * Runs one set of plugins on one or more accounts: chats in parallel, each in order, and no update lost.
 *
 * <p>A bot is created, configured, run once, and closed. From the run on, a configuring method changes nothing and
 * logs a warning. Thread-safe.
 */
public interface Bot extends AutoCloseable {

    /**
     * Creates a bot and checks its credentials.
     *
     * @throws SetupException if an option is missing, or an adapter's credentials are rejected or cannot be checked
     */
    static Bot create(BotOptions options) {
        return DefaultBot.create(options, null, Inbox::new);
    }

    /** Adds snapshots of the plugins. A name that is taken throws a {@link SetupException}. */
    Bot addPlugins(Plugin... plugins);

    /** Adds middleware around every update. It runs by order, then by name. */
    Bot addMiddleware(Middleware... middleware);

    /** Adds runners. They start with the run, in this order. */
    Bot addRunners(Runner... runners);

    /** Adds objects that handlers get by type, through {@link UpdateContext#get(Class)}. */
    Bot addAppData(Object... data);

    /** Sets what commands begin with; {@code /} by default. */
    Bot setPrefixes(String... prefixes);

    /** Sets the update types to ask the platform for. By default they follow from the handlers. */
    Bot setUpdateTypes(String... types);

    /** Sets how an error is shown to a user: {@code %s} stands for its message. */
    Bot setErrorTemplate(String template);

    /** Sets how buttons' payloads are encoded; Base64 by default. */
    Bot setPayloadType(PayloadType type);

    /** Sets whether only payloads of that type are taken. By default the other is too, and so is {@code name:argument}. */
    Bot setStrictPayloads(boolean strict);

    /** Sets what gives each draft its id, which must not be 0; random by default. */
    Bot setDraftIds(IntSupplier ids);

    /** Keeps scene sessions there instead of in the bot's storage. */
    Bot setSessionStore(SessionStore store);

    /** Sets in which order the scopes are searched for a session. Those left out follow in their declared order. */
    Bot setSceneScopePriority(SceneScope... scopes);

    /** Sets whether described commands become the platform's menu and a {@code /help}, as by default. */
    Bot setMenu(boolean enabled);

    /** Sets where texts come from, the built-in ones included. */
    Bot setTranslations(Translations translations);

    /** Sets the language for users whose own has no translation; {@code en} by default. From the run on, a change emits its hook. */
    Bot setLanguage(String tag);

    /** Sets what tells the language that a user has chosen. By default it is that of their client. */
    Bot setLanguageResolver(LanguageResolver resolver);

    /** Its texts, for use outside a handler. */
    Translator translator();

    /**
     * Starts the bot and blocks until it has stopped. An interrupt stops it, with a drain. The JVM's shutdown does too,
     * and also closes it, since the JVM would not wait for the caller to do that.
     *
     * @throws BotAlreadyRunException as {@link #start} does
     */
    void run();

    /**
     * Starts the bot, and returns when its plugins are loaded and its synchronous runners have run. It then keeps the
     * JVM alive until it has stopped.
     *
     * @throws SetupException if it cannot run. Where the cause is its prefixes or plugins, it is not used up.
     * @throws BotAlreadyRunException if it has been run or closed before
     */
    void start();

    /**
     * Begins the stop and returns at once, so a handler may call it. Intake stops; accepted updates are finished and
     * their replies sent or stored; runners are awaited; plugins unload. Before the run it does nothing.
     *
     * @return completes when the bot has stopped. A handler or runner that waits for it holds up the drain.
     */
    CompletableFuture<Void> stop();

    /**
     * Stops the bot if need be, then releases plugins, adapters and storage, each even if another throws. It tells the
     * platform nothing. Called by a handler, runner or plugin, it returns at once and closes in the background.
     */
    @Override
    void close();

    /** Closes each account on its platform's server, as a move to another server needs. Call it between stop and close. */
    void closeRemote();

    /** Deletes each account's webhook. Updates that wait on the platform are kept. */
    void closeWebhook();

    /** Whether it has been started and has not yet stopped. */
    boolean isRunning();

    /** Whether it has been told to stop. */
    boolean isStopRequested();

    /** The bus that it reports on. */
    LifecycleBus bus();

    /** Loads, unloads and reloads its plugins. */
    Plugins plugins();

    /** Its runners. */
    List<Runner> runners();

    /** Sends as its first enabled account, from its creation to its close. */
    Messenger messenger();

    /** Sends as the account whose adapter has that name, or that {@code UpdateContext.account()} has named. */
    Messenger messenger(String adapter);

    /** The broadcasts of its first enabled account, from its creation to its close. */
    Broadcasts broadcasts();

    /** The broadcasts of the account whose adapter has that name. */
    Broadcasts broadcasts(String adapter);

    /** Ends sessions of its first enabled account. */
    Scenes scenes();

    /** Ends sessions of the account whose adapter has that name. */
    Scenes scenes(String adapter);

    /** How its accounts are doing. */
    List<AccountStatus> accounts();

    /** Why its storage is unreachable; empty if the last call reached it. */
    Optional<StorageException> storageFailure();

    /** How many of its workers are in a handler now. */
    int busyWorkers();

    /** Has the monitor hear the work that begins from now on. Unlike configuration, it can be added while running. */
    Bot addMonitor(BotMonitor monitor);

    /** An account's newest failed updates. Outside a cluster the future fails unless this process holds its inbox. */
    CompletableFuture<List<FailedEntry>> failedUpdates(String adapter, int limit);

    /** Queues a failed update again, behind the others of its chat, and tells whether there was one with that id. */
    CompletableFuture<Boolean> replay(String adapter, String updateId);

    /** How many of an account's messages are still to be sent, in all processes. The storage counts up to 100,000. */
    CompletableFuture<Long> waitingMessages(String adapter);

    /** An account's newest failed messages. The key of each is its chat's id. */
    CompletableFuture<List<FailedEntry>> failedMessages(String adapter, int limit);

    /** Queues a failed message again, behind the others of its chat, and tells whether there was one with that id. */
    CompletableFuture<Boolean> replayMessage(String adapter, String messageId);
}
