package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.spring.internal.Secrets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/**
 * Down while an account cannot reach its platform or its storage, or its inbox is full or stalled; out of service from the drain
 * on. A process that stands by is up, or a rolling deploy would never replace the active one.
 */
final class BotHealthIndicator implements HealthIndicator {

    private static final Set<QueueState> UNWELL = Set.of(QueueState.UNREACHABLE, QueueState.FULL, QueueState.STALLED);
    private static final Set<String> OFF_ON_PURPOSE = Set.of("disabled", "skipped-dependency");

    private final Map<String, Optional<BacklogSampler>> outboxes = new ConcurrentHashMap<>();
    private final Bot bot;

    BotHealthIndicator(Bot bot) {
        this.bot = bot;
    }

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        for (AccountStatus account : bot.accounts()) {
            health.withDetail(account.name(), details(account));
            if (!isWell(account)) {
                health.down();
            }
        }
        return (bot.isStopRequested() || !bot.isRunning() ? health.status(Status.OUT_OF_SERVICE) : health).build();
    }

    private static boolean isWell(AccountStatus account) {
        QueueState inbox = account.inbox().state();
        return OFF_ON_PURPOSE.contains(account.status()) || (account.online() && !UNWELL.contains(inbox));
    }

    private Map<String, Object> details(AccountStatus account) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("status", account.status());
        details.put("online", account.online());
        details.put("storage", account.inbox().state().name().toLowerCase(Locale.ROOT));
        outboxes.computeIfAbsent(account.name(), name -> BacklogSampler.ofOutbox(bot, name))
                .flatMap(BacklogSampler::read)
                .ifPresent(outbox -> {
                    details.put("outbox", outbox.due());
                    details.put("outboxAge", outbox.oldestAge().toString());
                });
        if (!account.inbox().slow().isEmpty()) {
            details.put("slow", account.inbox().slow());
        }
        Throwable problem = account.problem();
        if (problem != null) {
            details.put("problem", describe(problem));
        }
        if (account.inbox().state() == QueueState.STALLED) {
            details.putIfAbsent("problem", "Updates wait behind handlers or hooks that do not end.");
        }
        if (account.inbox().state() == QueueState.UNREACHABLE) {
            bot.storageFailure().ifPresent(failure -> details.put("storageProblem", describe(failure)));
        }
        return details;
    }

    /** Only the first line, since a database quotes the row that it refused in the next. */
    private static String describe(Throwable problem) {
        return Objects.toString(problem.getMessage(), "")
                .lines()
                .findFirst()
                .map(Secrets::inText)
                .orElse(problem.getClass().getName());
    }
}
