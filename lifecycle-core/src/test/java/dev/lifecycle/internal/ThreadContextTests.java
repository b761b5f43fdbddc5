package dev.lifecycle.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class ThreadContextTests {

    private final List<String> seen = new ArrayList<>();
    private final Runnable look = () -> seen.add(MDC.get("request") + " " + HookMarks.current());
    private final ThreadContext.UnitOfWork unit = step -> {
        seen.add("in the unit");
        step.run();
    };

    @Test
    void aLaterStepGetsTheUnitOfWorkAndNewWorkDoesNot() {
        List<ThreadContext> captured = new ArrayList<>();
        ThreadContext.setUnitOfWork(unit);
        try (var ignored = MDC.putCloseable("request", "7")) {
            HookMarks.CLIENT.run(() -> {
                captured.add(ThreadContext.capture());
                captured.add(ThreadContext.captureForNewWork());
            });
        } finally {
            ThreadContext.setUnitOfWork(null);
        }

        captured.forEach(context -> context.run(look));
        look.run();

        assertThat(seen).containsExactly("in the unit", "7 CLIENT", "7 CLIENT", "null NONE");
    }

    @Test
    void theRunningThreadsOwnContextIsHiddenAndRestored() {
        Executor carrying = ThreadContext.carryThrough(Runnable::run);

        try (var ignored = MDC.putCloseable("request", "own")) {
            HookMarks.MESSAGE.run(() -> {
                carrying.execute(look);
                look.run();
            });
        }

        assertThat(seen).containsExactly("null NONE", "own MESSAGE");
    }
}
