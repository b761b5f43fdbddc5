package dev.lifecycle.queue.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.testing.Logs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WatchdogTests {

    @AutoClose
    private final Logs logs = new Logs();

    private final Job job = new IdleJob(0);

    private void inspectAfter(long seconds, Duration timeout) {
        new Watchdog(List.of(job), List.of(), timeout, Runnable::run)
                .inspect(job.machine.sinceNanos() + Duration.ofSeconds(seconds).toNanos());
    }

    @Test
    void aHandlerStillRunningAfter30SecondsIsNamedOnceAndLeftToRun() {
        job.machine.moveTo(JobState.PREPARING);
        job.beginHandling();

        inspectAfter(29, null);
        assertThat(logs.containing("Still running")).isEmpty();
        inspectAfter(31, null);
        inspectAfter(3600, null);

        assertThat(logs.containing("Still running")).singleElement().asString().contains("WARN", "job 1");
        assertThat(job.interruption()).isNull();
    }

    @Test
    void findingTheHandlerCountsAsItsTime() {
        job.machine.moveTo(JobState.PREPARING);

        inspectAfter(3, Duration.ofSeconds(2));

        assertThat(job.interruption()).isEqualTo(Interruption.TIMED_OUT);
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCKED", "SETTLING"})
    void waitingIsNotTheHandlersTime(JobState waiting) {
        job.machine.moveTo(JobState.PREPARING);
        job.machine.moveTo(waiting);

        inspectAfter(31, Duration.ofSeconds(2));

        assertThat(logs.containing("Still running")).isEmpty();
        assertThat(job.interruption()).isNull();
    }

    @Test
    void aSlowHandlerAndASlowCallAfterOneAreListedWhileTheyRun() {
        job.machine.moveTo(JobState.PREPARING);
        var call = new TimedCall(new IdleJob(0), "a hook");
        List<TimedCall> calls = new ArrayList<>(List.of(call));
        var watchdog = new Watchdog(List.of(job), calls, null, Runnable::run);

        watchdog.inspect(call.beganNanos);
        assertThat(watchdog.slow()).isEmpty();
        long later = call.beganNanos + Duration.ofSeconds(31).toNanos();
        watchdog.inspect(later);
        watchdog.inspect(later);
        assertThat(watchdog.slow()).containsExactly("a handler", "a hook");
        assertThat(logs.containing("a hook, for job 1")).hasSize(1);

        calls.clear();
        job.beginSettling();
        watchdog.inspect(later);
        assertThat(watchdog.slow()).isEmpty();
    }
}
