package dev.lifecycle.bot.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.testing.Logs;
import dev.lifecycle.testing.TestAdapter.Event;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchdogTests {

    @AutoClose
    private final Logs logs = new Logs();

    private final Event update = new Event("41", "message", "7", "7", "/report private words");
    private final Delivery delivery =
            new Delivery(new StoredEntry(1, "41", "7", update.payload(), 0, 0), update, false, 0, null);
    private final Watchdog watchdog = new Watchdog(List.of(delivery), null, Runnable::run);

    private void inspectAfter(long seconds) {
        watchdog.inspect(delivery.handlerStartedAt + Duration.ofSeconds(seconds).toNanos());
    }

    @Test
    void aHandlerStillRunningAfter30SecondsIsNamedOnceAndLeftToRun() {
        delivery.handlerStarted("command report of plugin main");

        inspectAfter(29);
        assertThat(logs.containing("Still running")).isEmpty();
        inspectAfter(31);
        inspectAfter(3600);

        assertThat(logs.containing("Still running"))
                .singleElement()
                .asString()
                .contains("WARN", "update 41", "chat 7", "command report of plugin main")
                .doesNotContain("private words");
        assertThat(delivery.interruption()).isNull();
    }

    @Test
    void waitingForRepliesIsNotTheHandlersTime() {
        delivery.handlerStarted("command report of plugin main");
        delivery.handlerEnded();

        inspectAfter(31);

        assertThat(logs.containing("Still running")).isEmpty();
    }
}
