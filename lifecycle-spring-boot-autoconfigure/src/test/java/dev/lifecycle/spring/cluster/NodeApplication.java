package dev.lifecycle.spring.cluster;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.spring.BotRunner;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnExpiry;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.process.Notices;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.transaction.support.TransactionTemplate;

/** The bot that each node runs. Its replies name the node. */
@EnableAutoConfiguration
class NodeApplication {

    final Semaphore stuck = new Semaphore(0);
    final CountDownLatch release = new CountDownLatch(1);
    final AtomicInteger sweeps = new AtomicInteger();
    volatile boolean repaired;

    private final String node;
    private final Messenger messenger;
    private final ObjectProvider<TransactionTemplate> transactions;

    NodeApplication(Environment environment, Messenger messenger, ObjectProvider<TransactionTemplate> transactions) {
        this.messenger = messenger;
        this.transactions = transactions;
        this.node = environment.getRequiredProperty("node");
    }

    public static void main(String[] arguments) {
        // A build that is killed leaves no process behind.
        ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
        SpringApplication.run(NodeApplication.class, arguments);
        System.out.println("started ");
    }

    @OnCommand
    String work(int number, int millis, UpdateContext context) throws InterruptedException {
        Thread.sleep(millis);
        return number + " " + node + " " + context.mayBeRepeat();
    }

    /** As {@link Notices} expects. */
    @OnCommand
    String notice(long chat, int number) {
        return Notices.send(messenger, transactions.getObject(), chat, number);
    }

    @OnCommand
    String who() {
        return node;
    }

    @OnCommand
    String hang(UpdateContext context) throws InterruptedException {
        if (!context.mayBeRepeat()) {
            stuck.release();
            release.await();
        }
        return "released on " + node;
    }

    @OnCommand(immediate = true)
    String cancel(UpdateContext context) {
        return "cancelled " + context.cancelRunning();
    }

    @OnCommand
    String fragile() {
        if (!repaired) {
            throw new IllegalStateException("broken");
        }
        return "works";
    }

    @BotRunner(every = "20ms", oneNode = true)
    void sweep() {
        sweeps.incrementAndGet();
    }

    @Bean
    Counting counting() {
        return new Counting(node);
    }

    @Bean
    Hurry hurry() {
        return new Hurry(node);
    }

    @BotScene(value = "hurry", expireAfter = "200ms")
    record Hurry(String node) {

        @OnCommand
        Move hurry() {
            return Move.enter("hurry", "answer");
        }

        @OnStep
        void answer() {}

        @OnExpiry
        String expired() {
            return "expired on " + node;
        }
    }

    /** Counts a user's messages in all chats. Steps that overlapped would lose a count. */
    @BotScene(value = "count", state = Integer.class, scope = SceneScope.USER)
    record Counting(String node) {

        @OnCommand
        Move count() {
            return Move.enter("count", "add", 0).reply("0 " + node);
        }

        @OnStep
        Move add(UpdateContext context) throws InterruptedException {
            int next = context.sceneState(Integer.class).orElseThrow() + 1;
            Thread.sleep(5);
            return Move.stay(next).reply(next + " " + node);
        }
    }
}
