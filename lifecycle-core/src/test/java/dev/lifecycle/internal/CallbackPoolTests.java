package dev.lifecycle.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CallbackPoolTests {

    private final AtomicInteger threads = new AtomicInteger();

    @AutoClose
    private final CallbackPool pool = new CallbackPool(task -> {
        threads.incrementAndGet();
        return Threads.named("callback").newThread(task);
    });

    private CompletableFuture<Integer> nested(int depth) {
        return CompletableFuture.supplyAsync(
                () -> depth == 0 ? 0 : nested(depth - 1).join() + 1, pool.forCaller());
    }

    @Test
    void thousandsOfCallbacksThatWaitForFurtherOnesEndOnFewThreads() {
        List<CompletableFuture<Integer>> all =
                Stream.generate(() -> nested(3)).limit(5000).toList();

        assertThat(all).allMatch(each -> each.join() == 3);
        assertThat(threads).hasValueLessThanOrEqualTo(256);
    }

    @Test
    void blockedCallbacksOfTheApplicationHoldUpNoWorkerAndNoStepOfOurOwn() {
        var release = new CompletableFuture<Void>();
        for (int i = 0; i < 1000; i++) {
            pool.forCaller().execute(release::join);
        }

        int result = CompletableFuture.supplyAsync(() -> nested(0).join(), pool).join();

        assertThat(result).isZero();
        assertThat(threads).hasValueLessThanOrEqualTo(66);
        release.complete(null);
    }
}
