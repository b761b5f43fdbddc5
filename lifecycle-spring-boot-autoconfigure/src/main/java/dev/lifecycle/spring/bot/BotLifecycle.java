package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.spring.BotCustomizer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Starts the bot after the web server, and drains it before that stops. */
final class BotLifecycle implements SmartLifecycle {

    /** Above the web server's graceful shutdown (MAX - 1024). */
    static final int PHASE = Integer.MAX_VALUE - 512;

    private static final Logger log = LoggerFactory.getLogger(BotLifecycle.class);

    private final Bot bot;
    private final BotCustomizer assembly;
    private final AtomicBoolean used = new AtomicBoolean();

    BotLifecycle(Bot bot, BotCustomizer assembly) {
        this.bot = bot;
        this.assembly = assembly;
    }

    @Override
    public void start() {
        if (used.getAndSet(true)) {
            log.warn("The bot does not start again: it is single-use. Create a new application context to run one.");
            return;
        }
        ThreadContext.propagateMdcEntry(UpdateScope.CHAT_ID);
        ThreadContext.propagateMdcEntry(UpdateScope.UPDATE_ID);
        assembly.customize(bot);
        bot.start();
    }

    @Override
    public void stop(Runnable callback) {
        bot.stop().whenComplete((nothing, failure) -> callback.run());
    }

    @Override
    public void stop() {
        bot.stop().join();
    }

    @Override
    public boolean isRunning() {
        return bot.isRunning();
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
