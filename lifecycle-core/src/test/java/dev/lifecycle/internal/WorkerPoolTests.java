package dev.lifecycle.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.testing.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadFactory;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkerPoolTests {

    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final ThreadFactory factory = task -> {
        Thread thread = Threads.named("test").newThread(task);
        thread.setUncaughtExceptionHandler((source, failure) -> uncaught.add(failure));
        threads.add(thread);
        return thread;
    };

    @AfterEach
    void releaseTasks() {
        release.complete(null);
    }

    @Test
    void tasksThatWaitForEachOtherAllGetAThread() throws InterruptedException {
        var pool = new WorkerPool(8, factory);
        var random = new Random(1);
        for (int round = 0; round < 300; round++) {
            int parties = 1 + random.nextInt(8);
            var meeting = new Phaser(parties);
            var done = new CountDownLatch(2 * parties);
            for (int i = 0; i < parties; i++) {
                pool.submit(done::countDown);
                pool.submit(() -> {
                    meeting.arriveAndAwaitAdvance();
                    done.countDown();
                });
            }
            done.await();
        }

        assertThat(threads).hasSizeLessThanOrEqualTo(8);
        shutDownAndJoin(pool);
    }

    @Test
    void oneThreadRunsItsTasksInOrderWhateverTheyLeaveBehind() throws InterruptedException {
        var pool = new WorkerPool(1, factory);
        List<Boolean> interrupted = new ArrayList<>();
        var planned = new AssertionError("planned");

        pool.submit(() -> Thread.currentThread().interrupt());
        pool.submit(() -> {
            interrupted.add(Thread.interrupted());
            throw planned;
        });
        pool.submit(() -> interrupted.add(true));
        shutDownAndJoin(pool);

        assertThat(interrupted).containsExactly(false, true);
        assertThat(uncaught).containsExactly(planned);
        assertThat(pool.submit(() -> {})).isFalse();
    }

    @Test
    void aTaskIsNotLeftToAThreadThatCannotStart() throws InterruptedException {
        var refused = new Thread() {
            @Override
            public void start() {
                throw new OutOfMemoryError("unable to create native thread");
            }
        };
        var pool = new WorkerPool(2, task -> threads.isEmpty() ? factory.newThread(task) : refused);
        pool.submit(release::join);
        Waits.until(() -> pool.running() == 1);

        var queued = new CompletableFuture<Void>();
        assertThat(pool.submit(() -> queued.complete(null))).isTrue();
        assertThatThrownBy(() -> new WorkerPool(2, task -> refused).submit(() -> {}))
                .isInstanceOf(OutOfMemoryError.class);
        release.complete(null);
        shutDownAndJoin(pool);
        assertThat(queued).isDone();
    }

    @Test
    void anAbruptShutdownInterruptsWhatRunsAndDropsTheRest() throws InterruptedException {
        var pool = new WorkerPool(1, factory);
        List<String> log = new ArrayList<>();
        pool.submit(() -> log.add(catchThrowable(release::get).getClass().getSimpleName()));
        pool.submit(() -> log.add("queued"));
        Waits.until(() -> pool.running() == 1);

        pool.shutdownNow();
        shutDownAndJoin(pool);

        assertThat(log).containsExactly("InterruptedException");
    }

    @Test
    void noInterleavingWithAShutdownLosesAnAcceptedTask() {
        Lincheck.runConcurrentTest(60, () -> {
            var pool = new WorkerPool(1, Thread::new);
            var first = new CompletableFuture<Void>();
            var second = new CompletableFuture<Void>();
            var other = new Thread(() -> {
                pool.submit(() -> first.complete(null));
                pool.shutdown();
            });
            other.start();
            if (pool.submit(() -> second.complete(null))) {
                second.join();
            }
            first.join();
        });
    }

    private void shutDownAndJoin(WorkerPool pool) throws InterruptedException {
        pool.shutdown();
        for (int i = 0; i < threads.size(); i++) {
            threads.get(i).join();
        }
    }
}
