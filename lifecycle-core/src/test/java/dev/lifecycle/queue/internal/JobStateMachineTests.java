package dev.lifecycle.queue.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.Test;

class JobStateMachineTests {

    /** The calls that different threads make on one job. */
    public static class Calls {
        private final JobStateMachine machine = new JobStateMachine();

        @Operation
        public boolean start() {
            return machine.move(JobState.QUEUED, JobState.PREPARING);
        }

        @Operation
        public boolean handle() {
            return machine.moveTo(JobState.HANDLING);
        }

        @Operation
        public boolean settle() {
            return machine.moveTo(JobState.SETTLING);
        }

        @Operation
        public boolean finish() {
            return machine.moveTo(JobState.FINISHED);
        }

        @Operation
        public boolean withdraw() {
            return machine.moveTo(JobState.WITHDRAWN);
        }

        @Operation
        public String cancel() {
            return machine.cancel().name();
        }

        @Operation
        public boolean timeOut() {
            return machine.interrupt(Interruption.TIMED_OUT);
        }

        @Operation
        public boolean abandon() {
            return machine.abandon();
        }

        @Operation
        public JobState state() {
            return machine.state();
        }
    }

    @Test
    void racingCallsActAsIfOneCameFirst() {
        new ModelCheckingOptions().iterations(10).invocationsPerIteration(100).check(Calls.class);
    }

    @Test
    void aJobEndsOnceAndOneThatWasCancelledNeverRunsAgainNorStaysStored() {
        for (long seed = 0; seed < 2000; seed++) {
            var random = new Random(seed);
            var machine = new JobStateMachine();
            JobState end = null;
            boolean cancelled = false;
            for (int step = 0; step < 12; step++) {
                JobState next = JobState.values()[random.nextInt(JobState.values().length)];
                int call = random.nextInt(8);
                if (call == 0) {
                    cancelled |= machine.cancel() != JobStateMachine.Cancellation.TOO_LATE;
                } else if (call == 1 || next == JobState.ABANDONED) {
                    machine.abandon();
                } else if (machine.moveTo(next) && cancelled) {
                    assertThat(next).as("seed %d", seed).isIn(JobState.SETTLING, JobState.FINISHED);
                }
                JobState state = machine.state();
                if (end != null) {
                    assertThat(state).as("seed %d", seed).isEqualTo(end);
                } else if (Set.of(JobState.FINISHED, JobState.WITHDRAWN, JobState.ABANDONED)
                        .contains(state)) {
                    end = state;
                }
                if (cancelled) {
                    assertThat(state).as("seed %d", seed).isNotIn(JobState.WITHDRAWN, JobState.ABANDONED);
                }
            }
        }
    }

    @Test
    void anInterruptionReachesTheWorkerOnlyDuringTheStep() {
        var machine = new JobStateMachine();
        machine.moveTo(JobState.PREPARING);
        var interrupted = new AtomicBoolean();

        machine.runInterruptibly(() -> {
            machine.cancel();
            interrupted.set(Thread.currentThread().isInterrupted());
        });

        assertThat(interrupted).isTrue();
        assertThat(Thread.interrupted()).isFalse();
    }
}
