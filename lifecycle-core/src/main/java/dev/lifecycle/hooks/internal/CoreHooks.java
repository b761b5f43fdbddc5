package dev.lifecycle.hooks.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.CoreInitComplete;
import dev.lifecycle.hooks.CoreInitStage;
import dev.lifecycle.hooks.CoreInitStart;
import dev.lifecycle.hooks.CoreUninitComplete;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.Roster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Emits the {@code core.*} hooks. Whoever starts and stops the application reports to it, and it gathers the payloads.
 * Thread-safe; handlers never run under its lock.
 */
public final class CoreHooks {

    private static final Roster NOBODY = new Roster(List.of(), List.of());

    private final LifecycleBus bus;

    @GuardedBy("this")
    private @Nullable Startup startup;

    @GuardedBy("this")
    private @Nullable Shutdown shutdown;

    @GuardedBy("this")
    private boolean shutdownEnded;

    /** Creates one that emits on the bus. */
    public CoreHooks(LifecycleBus bus) {
        this.bus = bus;
    }

    /** Emits {@code core.init.start}, unless a start-up is under way. */
    public void beginStartup() {
        synchronized (this) {
            if (startup != null) {
                return;
            }
            startup = new Startup();
            shutdown = null;
            shutdownEnded = false;
        }
        bus.emitSync(Hooks.CORE_INIT_START, new CoreInitStart());
    }

    /** Fires {@code core.init.stage}. A stage lasts until the next one, or the end of start-up. */
    public void stage(String name) {
        synchronized (this) {
            if (startup != null) {
                startup.enter(name);
            }
        }
        bus.fire(Hooks.CORE_INIT_STAGE, new CoreInitStage(name));
    }

    /** Notes which adapters came up. */
    public synchronized void adapters(Roster adapters) {
        if (startup != null) {
            startup.adapters = adapters;
        }
    }

    /** Notes which plugins came up. */
    public synchronized void modules(Roster modules) {
        if (startup != null) {
            startup.modules = modules;
        }
    }

    /** Emits {@code core.init.complete}, if a start-up is under way. */
    public void endStartup(@Nullable Throwable error) {
        CoreInitComplete complete;
        synchronized (this) {
            if (startup == null) {
                return;
            }
            complete = startup.end(error);
            startup = null;
        }
        bus.emitSync(Hooks.CORE_INIT_COMPLETE, complete);
    }

    /** Starts the clock of the shutdown. Further calls change nothing. */
    public synchronized void beginShutdown() {
        currentShutdown();
    }

    /** Adds to what the shutdown has released. The first error is the one reported. */
    public synchronized void released(int adaptersClosed, List<String> modulesUnloaded, @Nullable Throwable error) {
        Shutdown current = currentShutdown();
        current.adaptersClosed += adaptersClosed;
        current.modules.addAll(modulesUnloaded);
        if (current.error == null) {
            current.error = error;
        }
    }

    /** Emits {@code core.uninit.complete}, once for each start-up. */
    public void endShutdown() {
        CoreUninitComplete complete;
        synchronized (this) {
            if (shutdownEnded) {
                return;
            }
            shutdownEnded = true;
            complete = currentShutdown().end();
        }
        bus.emitSync(Hooks.CORE_UNINIT_COMPLETE, complete);
    }

    @GuardedBy("this")
    private Shutdown currentShutdown() {
        if (shutdown == null) {
            shutdown = new Shutdown();
        }
        return shutdown;
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    private static final class Startup {

        private final long began = System.nanoTime();
        private final Map<String, Duration> stages = new LinkedHashMap<>();
        private @Nullable String stage;
        private long stageBegan;
        private Roster adapters = NOBODY;
        private Roster modules = NOBODY;

        void enter(@Nullable String next) {
            if (stage != null) {
                stages.merge(stage, since(stageBegan), Duration::plus);
            }
            stage = next;
            stageBegan = System.nanoTime();
        }

        CoreInitComplete end(@Nullable Throwable error) {
            enter(null);
            return new CoreInitComplete(
                    since(began), error == null, Collections.unmodifiableMap(stages), adapters, modules, error);
        }
    }

    private static final class Shutdown {

        private final long began = System.nanoTime();
        private final List<String> modules = new ArrayList<>();
        private int adaptersClosed;
        private @Nullable Throwable error;

        CoreUninitComplete end() {
            int count = modules.size();
            return new CoreUninitComplete(
                    since(began), error == null, adaptersClosed, count, count, List.copyOf(modules), error);
        }
    }
}
