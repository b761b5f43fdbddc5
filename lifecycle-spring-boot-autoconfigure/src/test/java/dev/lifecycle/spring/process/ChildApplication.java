package dev.lifecycle.spring.process;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnCommand;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.transaction.support.TransactionTemplate;

/** The bot that these tests run in processes of their own. It reports by its replies and on standard output. */
@EnableAutoConfiguration
class ChildApplication {

    static final int HALTED = 70;
    static final int MOST_CHATS = 1_000_000;

    private final CountDownLatch gate = new CountDownLatch(1);
    private final CompletableFuture<Void> allCounted = new CompletableFuture<>();
    private final AtomicIntegerArray nextByChat = new AtomicIntegerArray(MOST_CHATS);
    private final AtomicInteger uncounted = new AtomicInteger();
    private final AtomicInteger outOfOrder = new AtomicInteger();
    private final Bot bot;
    private final ObjectProvider<TransactionTemplate> transactions;

    ChildApplication(Bot bot, ObjectProvider<TransactionTemplate> transactions) {
        this.transactions = transactions;
        this.bot = bot;
    }

    public static void main(String[] arguments) {
        // A build that is killed leaves no process behind.
        ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
        var context = SpringApplication.run(ChildApplication.class, arguments);
        System.out.println("started " + context.getEnvironment().getProperty("local.server.port"));
    }

    @LifecycleHandler("storage")
    void report(Object payload, String name) {
        System.out.println("hook " + name);
    }

    /** Takes a moment, so that a signal or an outage meets handlers in mid-run. */
    @OnCommand
    String work(int number, UpdateContext context) throws InterruptedException {
        Thread.sleep(5);
        return number + " " + ProcessHandle.current().pid() + " " + context.mayBeRepeat();
    }

    @OnCommand
    void halt() throws InterruptedException {
        Thread.sleep(50);
        Runtime.getRuntime().halt(HALTED);
    }

    /** Outlasts a {@link #halt} that starts beside it. */
    @OnCommand
    String slow() throws InterruptedException {
        Thread.sleep(500);
        return "done";
    }

    @OnCommand
    CompletableFuture<String> failed() {
        return bot.failedUpdates(bot.accounts().get(0).name(), 100)
                .thenApply(
                        all -> all.stream().map(FailedEntry::id).sorted().collect(Collectors.joining(",", "[", "]")));
    }

    /** As {@link Notices} expects. */
    @OnCommand
    String notice(long chat, int number) {
        return Notices.send(bot.messenger(), transactions.getObject(), chat, number);
    }

    @OnCommand
    String thread() {
        return Thread.currentThread().getClass().getSimpleName();
    }

    /** Blocks until {@link #release}. Each chat's numbers must come as 0, 1, 2 and so on. */
    @OnCommand
    void count(int number, UpdateContext context) throws InterruptedException {
        gate.await();
        if (nextByChat.getAndIncrement(Integer.parseInt(context.chat().id())) != number) {
            outOfOrder.incrementAndGet();
        }
        if (uncounted.decrementAndGet() == 0) {
            allCounted.complete(null);
        }
    }

    /** Answers when that many have been counted. */
    @OnCommand(immediate = true)
    CompletableFuture<String> release(int expected) {
        uncounted.set(expected);
        gate.countDown();
        return allCounted.thenApply(nothing -> outOfOrder + " out of order");
    }

    @OnCommand(immediate = true)
    String stored() {
        return Long.toString(bot.accounts().get(0).inbox().stored());
    }
}
