package dev.lifecycle.bot.internal.outbox;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** The result of a send that waits for a transaction. It refuses the wait that could never end. */
class AfterCommitFuture<T> extends CompletableFuture<T> {

    private final Thread committer = Thread.currentThread();
    private final Future<?> commit;

    AfterCommitFuture(Future<?> commit) {
        this.commit = commit;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return Thread.currentThread() == committer ? new AfterCommitFuture<>(commit) : new CompletableFuture<>();
    }

    @Override
    public T join() {
        refuseDeadlock();
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        refuseDeadlock();
        return super.get();
    }

    private void refuseDeadlock() {
        if (!commit.isDone() && Thread.currentThread() == committer) {
            throw new IllegalStateException(
                    "This message is sent when the transaction commits, so it cannot be awaited inside the transaction");
        }
    }
}
