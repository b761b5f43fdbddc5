package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.StopSignal;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.internal.UpdateProcessor;
import dev.lifecycle.hooks.AdapterLoad;
import dev.lifecycle.hooks.AdapterStart;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.Roster;
import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stages by which a bot comes up. */
final class Startup {

    private static final Logger log = LoggerFactory.getLogger(Startup.class);

    /** How long start-up waits for an adapter or the storage to answer before it goes on without them. */
    private static final Duration FIRST_ATTEMPT_TIMEOUT = Duration.ofSeconds(10);

    private final BotParts parts;
    private final CoreHooks hooks;
    private final Function<Adapter, Set<String>> updateTypes;
    private final StopSignal stop;

    /**
     * Creates the start-up of one run.
     *
     * @param updateTypes gives none for an account that only sends
     */
    Startup(BotParts parts, Function<Adapter, Set<String>> updateTypes, StopSignal stop) {
        this.parts = parts;
        this.hooks = parts.coreHooks();
        this.updateTypes = updateTypes;
        this.stop = stop;
    }

    void run(Runnable startRunners) {
        if (parts.hosted()) {
            stages(startRunners);
            return;
        }
        hooks.beginStartup();
        hooks.stage("discovery");
        try {
            stages(startRunners);
        } catch (RuntimeException | Error failure) {
            hooks.endStartup(failure);
            throw failure;
        }
        hooks.endStartup(null);
    }

    private void stages(Runnable startRunners) {
        hooks.stage("adapter_register");
        parts.accounts().forEach(this::register);

        hooks.stage("adapter_start");
        await(parts.inboxes().stream().map(UpdatePipeline::start).toList());
        List<Account> enabled = parts.enabledAccounts();
        start(enabled.stream()
                .filter(account -> account.adapter.requiredPlugins().isEmpty())
                .toList());

        hooks.stage("module_register");
        parts.handlers().announcePlugins();

        hooks.stage("module_init");

        // Disabled accounts count, so that disabling one hides no values.
        List<String> accounts = parts.accounts().stream()
                .map(account -> Inbox.accountOf(account.adapter))
                .toList();
        hooks.modules(parts.handlers().loadPlugins(accounts, parts.firstAccount().messenger));

        hooks.stage("adapter_start_deferred");
        start(enabled.stream()
                .filter(account -> !account.adapter.requiredPlugins().isEmpty() && hasItsPlugins(account))
                .toList());
        hooks.adapters(new Roster(names(true), names(false)));

        hooks.stage("router_start");
        startRunners.run();
        enabled.forEach(account -> account.whenReceiving(() -> parts.handlers().warnOfPrivacyMode(account.adapter)));
        enabled.forEach(Account::flow);
        parts.publishMenus();
    }

    private void register(Account account) {
        parts.bus().emitSync(Hooks.ADAPTER_LOAD, new AdapterLoad(account.adapter.platform(), true));
        if (account.disabled) {
            account.report("disabled", 0, null);
        } else if (!updateTypes.apply(account.adapter).isEmpty()) {
            UpdateProcessor processor = parts.handlers()
                    .processorFor(account.adapter, account.equals(parts.firstAccount()), account.outbox);
            account.receiveInto(parts.pipelines()
                    .create(new InboxParts(
                            account.adapter,
                            parts.storage(),
                            parts.circuitBreaker(),
                            parts.staging(),
                            processor,
                            parts.workers(),
                            parts.limits(),
                            parts.drainTimeout(),
                            parts.bus().clock())));
        }
    }

    private void start(List<Account> accounts) {
        if (accounts.isEmpty() || stop.isRequested()) {
            return;
        }
        parts.bus()
                .emitSync(
                        Hooks.ADAPTER_START,
                        new AdapterStart(accounts.stream()
                                .map(each -> each.adapter.platform())
                                .toList()));
        await(accounts.stream()
                .map(account -> account.start(updateTypes.apply(account.adapter)))
                .toList());
    }

    private boolean hasItsPlugins(Account account) {
        Plugins plugins = parts.handlers().plugins();
        for (String name : account.adapter.requiredPlugins()) {
            if (!plugins.statuses().containsKey(name)
                    || plugins.lookUp(name).join().isEmpty()) {
                log.warn("Skipped adapter {}: plugin {} is missing or has failed", account.adapter.name(), name);
                account.report("skipped-dependency", 0, null);
                account.inbox().ifPresent(UpdatePipeline::close);
                return false;
            }
        }
        return true;
    }

    private List<String> names(boolean started) {
        return parts.accounts().stream()
                .filter(account -> account.isStarted() == started)
                .map(account -> account.adapter.name())
                .toList();
    }

    /** Waits for the first attempts, and throws the {@link SetupException} of one that can never succeed. An attempt
     * that is still running is completed here, which tells its thread to retry after any failure. */
    private void await(List<CompletableFuture<Void>> firstAttempts) {
        var ended = CompletableFuture.anyOf(
                BotParts.all(firstAttempts, attempt -> attempt),
                stop.whenRequested().toCompletableFuture());
        Deadline.in(FIRST_ATTEMPT_TIMEOUT).await(ended);
        for (CompletableFuture<Void> attempt : firstAttempts) {
            attempt.complete(null);
            if (attempt.handle((nothing, failure) -> failure).join() instanceof SetupException unusable) {
                throw unusable;
            }
        }
    }
}
