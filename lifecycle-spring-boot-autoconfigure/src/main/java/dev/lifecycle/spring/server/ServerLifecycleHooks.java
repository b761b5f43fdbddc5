package dev.lifecycle.spring.server;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ServerStart;
import dev.lifecycle.hooks.ServerStop;
import dev.lifecycle.spring.internal.ServerAddress;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;

/** Tells of the start and the stop of the application's own server; a management server has another context. */
final class ServerLifecycleHooks implements SmartLifecycle, ApplicationListener<WebServerInitializedEvent> {

    private static final String BOOTS_SERVER_LIFECYCLE = "webServerStartStop";
    private static final int BOOTS_DEFAULT_PORT = 8080;

    private final LifecycleBus bus;
    private final ApplicationContext context;
    private volatile boolean up;

    ServerLifecycleHooks(LifecycleBus bus, ApplicationContext context) {
        this.bus = bus;
        this.context = context;
    }

    /**
     * Has Boot start its server now, as it would next. Only the caller learns why a start failed while there still are
     * handlers: Spring publishes the failure after it has destroyed the beans.
     */
    @Override
    public void start() {
        if (context.containsLocalBean(BOOTS_SERVER_LIFECYCLE)
                && context.getBean(BOOTS_SERVER_LIFECYCLE) instanceof Lifecycle server
                && !server.isRunning()) {
            try {
                server.start();
            } catch (RuntimeException failure) {
                announceStart(
                        context.getEnvironment().getProperty("server.port", Integer.class, BOOTS_DEFAULT_PORT),
                        failure);
                throw failure;
            }
        }
    }

    @Override
    public void onApplicationEvent(WebServerInitializedEvent event) {
        int port = event.getWebServer().getPort();
        if (context.equals(event.getApplicationContext()) && port > 0) {
            up = true;
            announceStart(port, null);
        }
    }

    @Override
    public void stop() {
        up = false;
        if (bus.hasHandlers(Hooks.SERVER_STOP)) {
            bus.emitSync(Hooks.SERVER_STOP, new ServerStop());
        }
    }

    @Override
    public boolean isRunning() {
        return up;
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    /** Starts just before the server, and so stops just after it. */
    @Override
    public int getPhase() {
        return WebServerApplicationContext.START_STOP_LIFECYCLE_PHASE - 1;
    }

    private void announceStart(int port, @Nullable Throwable error) {
        if (bus.hasHandlers(Hooks.SERVER_START)) {
            var address = new ServerAddress(context, port);
            bus.emitSync(
                    Hooks.SERVER_START, new ServerStart(address.baseUrl(), address.host(), port, error == null, error));
        }
    }
}
