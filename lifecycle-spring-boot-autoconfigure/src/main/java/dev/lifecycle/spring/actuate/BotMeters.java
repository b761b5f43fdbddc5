package dev.lifecycle.spring.actuate;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.queue.spi.QueueBacklog;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The bot's meters. All but the commands' timers are read when they are asked for, so they cost an update nothing. */
final class BotMeters implements BotMonitor {

    private final MeterRegistry registry;

    /** By adapter, then by command. Commands are declared, so there are only so many. */
    private final Map<String, Map<String, CommandTimers>> commands = new HashMap<>();

    BotMeters(MeterRegistry registry, Bot bot) {
        this.registry = registry;

        Gauge.builder("lifecycle.bot.workers.busy", bot, Bot::busyWorkers)
                .description("Workers that are in a handler")
                .register(registry);
        List<AccountStatus> accounts = bot.accounts();
        for (int index = 0; index < accounts.size(); index++) {
            follow(bot, accounts.get(index).name(), index);
        }
    }

    private void follow(Bot bot, String adapter, int index) {
        commands.put(adapter, new ConcurrentHashMap<>());
        Tags tags = Tags.of("adapter", adapter);
        BacklogSampler.ofOutbox(bot, adapter).ifPresent(outbox -> followOutbox(outbox, tags));
        for (Outcome outcome : Outcome.values()) {
            FunctionCounter.builder(
                            "lifecycle.bot.updates",
                            bot,
                            ofInbox(index, inbox -> inbox.outcomes().getOrDefault(outcome, 0L)))
                    .description("Updates that have ended")
                    .tags(tags.and("outcome", outcome.name().toLowerCase(Locale.ROOT)))
                    .register(registry);
        }
        Gauge.builder("lifecycle.bot.queue", bot, ofInbox(index, InboxStatus::inMemory))
                .description("Updates in memory, running or waiting for their turn")
                .tags(tags)
                .register(registry);
        Gauge.builder("lifecycle.bot.inbox", bot, ofInbox(index, InboxStatus::stored))
                .description("Unfinished updates in the storage")
                .tags(tags)
                .register(registry);
        TimeGauge.builder(
                        "lifecycle.bot.inbox.age",
                        bot,
                        TimeUnit.MILLISECONDS,
                        ofInbox(index, inbox -> inbox.oldestAge().toMillis()))
                .description("How long ago the oldest unfinished update arrived")
                .tags(tags)
                .register(registry);
        Gauge.builder(
                        "lifecycle.bot.online",
                        bot,
                        read -> read.accounts().get(index).online() ? 1 : 0)
                .description("1 while the platform can be reached")
                .tags(tags)
                .register(registry);
    }

    private void followOutbox(BacklogSampler outbox, Tags tags) {
        Gauge.builder("lifecycle.bot.outbox", ofBacklog(outbox, QueueBacklog::due))
                .description("Stored messages that wait to be sent, by any process")
                .tags(tags)
                .register(registry);
        TimeGauge.builder(
                        "lifecycle.bot.outbox.age",
                        ofBacklog(outbox, backlog -> backlog.oldestAge().toMillis()),
                        TimeUnit.MILLISECONDS)
                .description("How long the oldest stored message has waited")
                .tags(tags)
                .register(registry);
        Gauge.builder("lifecycle.bot.outbox.failed", ofBacklog(outbox, QueueBacklog::failed))
                .description("Messages that are kept as failed")
                .tags(tags)
                .register(registry);
    }

    private static Supplier<Number> ofBacklog(BacklogSampler queue, ToDoubleFunction<QueueBacklog> value) {
        return () -> queue.read().map(value::applyAsDouble).orElse(Double.NaN);
    }

    private static ToDoubleFunction<Bot> ofInbox(int index, ToDoubleFunction<InboxStatus> value) {
        return read -> value.applyAsDouble(read.accounts().get(index).inbox());
    }

    @Override
    public Span commandBegan(String adapter, String command) {
        CommandTimers timers = requireNonNull(commands.get(adapter))
                .computeIfAbsent(command, name -> new CommandTimers(adapter, name));
        long began = System.nanoTime();
        return (outcome, failure) -> timers.of(outcome).record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
    }

    private final class CommandTimers {

        private final Map<String, Timer> byOutcome = new ConcurrentHashMap<>();
        private final Tags tags;

        CommandTimers(String adapter, String command) {
            tags = Tags.of("adapter", adapter, "command", command);
        }

        Timer of(String outcome) {
            return byOutcome.computeIfAbsent(
                    outcome,
                    unknown -> Timer.builder("lifecycle.bot.commands")
                            .description("Time in a command, until its future or stream has ended")
                            .tags(tags.and("outcome", outcome))
                            .register(registry));
        }
    }
}
